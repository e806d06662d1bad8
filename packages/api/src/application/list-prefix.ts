import { type Entry, type Order, positionOf } from './list-index.ts';

/** The first entries of an order that match. It follows each change, so a page needs no scan from the start. */
export class Prefix {
  readonly #all: Order;
  readonly #matches: (entry: Entry) => boolean;
  readonly #own: Order;
  #longest = 0;

  constructor(all: Order, matches: (entry: Entry) => boolean) {
    this.#all = all;
    this.#matches = matches;
    this.#own = { comparator: all.comparator, sorted: [] };
  }

  /** For an entry that has entered the index, or with -1 left it. */
  follow(entry: Entry, step: 1 | -1): void {
    const { comparator, sorted } = this.#own;
    const last = sorted.at(-1);
    if (!last || comparator(entry, last) > 0 || !this.#matches(entry)) return;
    if (step < 0) sorted.splice(positionOf(entry, this.#own), 1);
    else sorted.splice(positionOf(entry, this.#own), 0, entry);
    if (sorted.length > this.#longest) sorted.pop();
  }

  slice(start: number, end: number): Entry[] {
    const { sorted } = this.#own;
    this.#longest = Math.max(this.#longest, end);
    const last = sorted.at(-1);
    let position = last && sorted.length < end ? positionOf(last, this.#all) + 1 : 0;
    for (let entry; sorted.length < end && (entry = this.#all.sorted[position]); position++)
      if (this.#matches(entry)) sorted.push(entry);
    return sorted.slice(start, end);
  }
}
