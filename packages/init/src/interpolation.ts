export type Values = Map<string, string>;

/** Compose's `${NAME:-default}`, with the values of `.env`. */
export class Interpolation {
  /** The names that had neither a value nor a default. */
  readonly unset = new Set<string>();
  readonly values: Values;

  constructor(values: Values) {
    this.values = values;
  }

  /** `standIn` gives what to write in the place of a variable's value. */
  expand(text: string, standIn?: (name: string) => string): string {
    const token = /\$\$|\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)(?:\}|(:?)([-?+]))|[{}]/g;
    // For each open brace: whether its text is used, and what closes it.
    const open: { isShown: boolean; end: string }[] = [];
    let [result, offset] = ['', 0];
    const isShown = (): boolean => open.at(-1)?.isShown ?? true;
    const write = (part: string): void => {
      // What is longer is refused or left out anyway, so many references can't exhaust the memory.
      if (isShown() && result.length <= 2 ** 17) result += part;
    };
    for (const { 0: all, 1: bare, 2: braced, 3: colon, 4: operator, index } of text.matchAll(token)) {
      write(text.slice(offset, index));
      offset = index + all.length;
      const name = bare ?? braced;
      if (all === '$$') write('$');
      else if (all === '}') write(open.pop()?.end ?? '}');
      else if (name === undefined) {
        write('{');
        open.push({ isShown: isShown(), end: '}' });
      } else {
        const value = this.values.get(name);
        const isSet = value !== undefined && !(colon && !value);
        const usesOther = operator === (isSet ? '+' : '-');
        if (!usesOther && operator !== '+') {
          if (!isSet && isShown()) this.unset.add(name);
          write(standIn ? standIn(name) : (value ?? ''));
        }
        if (operator) open.push({ isShown: isShown() && usesOther, end: '' });
      }
    }
    write(text.slice(offset));
    return result;
  }
}

/** What the steps of one conversion share. */
export interface Context {
  interpolation: Interpolation;
  notes: string[];
}
