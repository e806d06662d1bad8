// The dotenv libraries skip a line that they can't read, let a repeated key win, and cut a value at any #. Each of
// those would deliver a wrong secret without a word, so the format's few rules are spelt out here.
const BLANK = /[ \t]*(?:#[^\n]*)?(?:\n|$)/y;
const ASSIGNMENT = /[ \t]*(?:export[ \t]+)?([^\s=]+)[ \t]*=/y;
// A shell, and so `heroku config -s`, writes a quote within single quotes as '\''.
const QUOTED = /[ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*(?:'\\''[^']*)*)'|`([^`]*)`)/sy;
const UNQUOTED = /(?![ \t]*["'`])([^\n]*)\n?/y;

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' };

export interface Assignment {
  key: string;
  line: number;
  value: string;
}

/** Its message has the place and the cause, and none of the text. */
export class DotenvError extends Error {}

export function* readDotenv(document: string): Generator<Assignment> {
  const text = document.replaceAll(/\r\n?/g, '\n');
  let offset = 0;
  let line = 1;

  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    offset += match?.[0].length ?? 0;
    line += match ? match[0].split('\n').length - 1 : 0;
    return match;
  };
  const fault = (what: string): Error => {
    const column = offset - text.slice(0, offset).lastIndexOf('\n');
    return new DotenvError(`line ${line}, column ${column}: ${what}`);
  };
  const takeValue = (): string => {
    const unquoted = take(UNQUOTED)?.[1];
    if (unquoted !== undefined) return (unquoted.split(/[ \t]#/, 1)[0] ?? '').trim();
    const [quoted, double, single, backtick] = take(QUOTED) ?? [];
    if (quoted === undefined) throw fault('the quote is never closed');
    if (!take(BLANK)) throw fault('text follows the closing quote');
    return (
      double?.replaceAll(/\\(.)/g, (escape, letter: string) => ESCAPES[letter] ?? escape) ??
      single?.replaceAll(`'\\''`, "'") ??
      backtick ??
      ''
    );
  };

  while (offset < text.length) {
    if (take(BLANK)) continue;
    const key = take(ASSIGNMENT)?.[1];
    if (key === undefined) throw fault('KEY=value is expected');
    yield { key, line, value: takeValue() };
  }
}
