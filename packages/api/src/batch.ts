import pLimit from 'p-limit';
import { ApiError } from './errors.ts';
import { InputBudget } from './input-budget.ts';

const CALLS_AT_ONCE = 4;
const LARGEST_ANSWER_BYTES = 4 * 1024 * 1024;

/** Bounds the memory that the calls of one request take together. A call that it refuses has not run. */
export class Batch {
  readonly inputs = new InputBudget();
  readonly #limit = pLimit(CALLS_AT_ONCE);
  #bytes = 0;
  /** Answers are weighed only when a further call starts, so a single call pays nothing. */
  readonly #unweighed: unknown[] = [];

  run<Result extends { ok: boolean; data?: unknown }>(call: () => Promise<Result>): Promise<Result> {
    return this.#limit(async () => {
      for (const data of this.#unweighed.splice(0)) this.#bytes += Buffer.byteLength(JSON.stringify(data ?? null));
      if (this.#bytes > LARGEST_ANSWER_BYTES)
        throw new ApiError('PAYLOAD_TOO_LARGE', "This request's answers have passed 4 MiB. Send this call in another.");
      const result = await call();
      this.#unweighed.push(result.data);
      return result;
    });
  }
}
