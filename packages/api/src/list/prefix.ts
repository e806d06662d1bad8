import type { Row } from './row.ts';
import { type Entry, type Order, positionOf } from './row-index.ts';

/** This bounds the memory of all prefixes together. A page beyond it is found by a scan from there. */
export const LONGEST_PREFIX = 1000;

/** The first entries of an order that match. It follows each change, so a page needs no scan from the start. */
export class Prefix {
  readonly #all: Order;
  readonly #matches: (entry: Entry) => boolean;
  readonly #own: Order;
  #longest = 0;
  #page?: { start: number; end: number; rows: Row[] };

  constructor(all: Order, matches: (entry: Entry) => boolean) {
    this.#all = all;
    this.#matches = matches;
    this.#own = { comparator: all.comparator, sorted: [] };
  }

  /** For an entry that has entered the index, or with -1 left it. */
  follow(entry: Entry, step: 1 | -1): void {
    const { comparator, sorted } = this.#own;
    const last = sorted.at(-1);
    if (this.#page && this.#page.end > LONGEST_PREFIX && this.#matches(entry)) this.#page = undefined;
    if (!last || comparator(entry, last) > 0 || !this.#matches(entry)) return;
    this.#page = undefined;
    if (step < 0) sorted.splice(positionOf(entry, this.#own), 1);
    else sorted.splice(positionOf(entry, this.#own), 0, entry);
    if (sorted.length > this.#longest) sorted.pop();
  }

  /** The same array, until a change concerns it or another page is asked for. */
  page(start: number, end: number): Row[] {
    if (this.#page?.start === start && this.#page.end === end) return this.#page.rows;
    const { sorted } = this.#own;
    const last = sorted.at(-1);
    let position = last && sorted.length < end ? positionOf(last, this.#all) + 1 : 0;
    for (let entry; sorted.length < end && (entry = this.#all.sorted[position]); position++)
      if (this.#matches(entry)) sorted.push(entry);
    this.#page = { start, end, rows: sorted.slice(start, end).map(({ row }) => row) };
    this.#longest = Math.min(Math.max(this.#longest, end), LONGEST_PREFIX);
    if (sorted.length > this.#longest) this.#own.sorted = sorted.slice(0, this.#longest);
    return this.#page.rows;
  }
}
