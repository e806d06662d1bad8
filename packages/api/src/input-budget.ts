import { ApiError } from './errors.ts';

const MOST_VALUES = 100_000;
const LONGEST_KEY = 1024;

/**
 * Bounds one request's input before a schema sees it. Validation makes an issue for each bad value, with all the keys
 * that lead to it, so a small body could cost gigabytes.
 */
export class InputBudget {
  #left = MOST_VALUES;

  spend(input: unknown): void {
    const waiting = [input];
    while (waiting.length > 0) {
      const value = waiting.pop();
      if (typeof value !== 'object' || value === null) continue;
      const keys = Array.isArray(value) ? undefined : Object.keys(value);
      this.#left -= (keys ?? (value as unknown[])).length;
      if (this.#left < 0) {
        throw new ApiError('BAD_REQUEST', `A request can hold at most ${MOST_VALUES.toLocaleString('en')} values.`);
      }
      if (keys?.some(({ length }) => length > LONGEST_KEY)) {
        throw new ApiError('BAD_REQUEST', `A key can be at most ${LONGEST_KEY} characters long.`);
      }
      for (const child of Object.values(value)) waiting.push(child);
    }
  }
}
