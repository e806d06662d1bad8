// The dotenv libraries skip a line that they can't read, let a repeated key win, and cut a value at any #. Each of
// those would deliver a wrong secret without a word, so the format's few rules are spelt out here.
const BLANK = /[ \t]*(?:#[^\n]*)?(?:\n|$)/y;
const ASSIGNMENT = /[ \t]*(?:export[ \t]+)?([^\s=]+)[ \t]*=/y;
// A shell writes a quote within single quotes as '\''.
const QUOTED = /[ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*(?:'\\''[^']*)*)'|`([^`]*)`)/sy;
// Compose writes it as \'. It is tried first, so it takes only what the rule above refuses.
const COMPOSE_QUOTED = /[ \t]*'((?:[^'\\\n]|\\[^'\n])*\\'(?![ \t]*(?:#|\n|$))(?:[^'\\\n]|\\.)*)'(?=[ \t]*(?:#|\n|$))/y;
const UNQUOTED = /(?![ \t]*["'`])([^\n]*)\n?/y;

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' };

/** `heroku config -s` uses double quotes for a value with a quote or a line break, and then escapes all of these. */
const isHerokus = (quoted: string): boolean =>
  /'|\\n/.test(quoted) && !/[\\$`!\n]/.test(quoted.replaceAll(/\\["\\$`!n]/g, ''));

/** In single quotes it doubles each backslash, which no other program undoes. */
const mayBeDoubled = (quoted: string): boolean =>
  quoted.includes('\\\\') && !/[\\\n]/.test(quoted.replaceAll('\\\\', ''));

export interface Assignment {
  key: string;
  line: number;
  value: string;
  /** It has a `$NAME` or `${NAME}` that a shell or Compose would expand. */
  hasReference: boolean;
}

/** Its message has the place and the cause, and none of the text. */
export class DotenvError extends Error {}

function* read(document: string, dialect: 'plain' | 'pasted'): Generator<Assignment> {
  const text = document.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n');
  const isPasted = dialect === 'pasted';
  let offset = 0;
  let line = 1;

  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    offset += match?.[0].length ?? 0;
    line += match ? match[0].split('\n').length - 1 : 0;
    return match;
  };
  const fault = (what: string, at = { line, offset }): Error => {
    const column = at.offset - text.slice(0, at.offset).lastIndexOf('\n');
    return new DotenvError(`line ${at.line}, column ${column}: ${what}`);
  };
  const unescaped = (double: string): string => {
    const more = isPasted ? `$\`${isHerokus(double) ? '!' : ''}` : '';
    return double.replaceAll(
      /\\(.)/g,
      (all, letter: string) => ESCAPES[letter] ?? (more.includes(letter) ? letter : all),
    );
  };
  const takeValue = (): { value: string; expandable?: string } => {
    const start = { line, offset };
    const unquoted = take(UNQUOTED)?.[1]
      ?.split(/[ \t]#/, 1)[0]
      ?.trim();
    if (unquoted !== undefined) return { value: unquoted, expandable: unquoted };
    const ofCompose = isPasted ? take(COMPOSE_QUOTED)?.[1] : undefined;
    if (ofCompose !== undefined) return { value: ofCompose.replaceAll(`\\'`, "'") };
    const [quoted, double, single, backtick = ''] = take(QUOTED) ?? [];
    if (quoted === undefined) throw fault('the quote is never closed');
    if (!take(BLANK))
      throw fault(`text follows the closing quote${line > start.line ? `, which opens in line ${start.line}` : ''}`);
    if (double !== undefined) return { value: unescaped(double), expandable: double };
    if (isPasted && single && mayBeDoubled(single))
      throw fault(
        'in single quotes, \\\\ is one backslash to Heroku and two to others. Put the value, as the app should get it, between backticks',
        start,
      );
    return { value: single?.replaceAll(`'\\''`, "'") ?? backtick };
  };

  while (offset < text.length) {
    if (take(BLANK)) continue;
    const key = take(ASSIGNMENT)?.[1];
    if (key === undefined) throw fault('KEY=value is expected');
    const [first, { value, expandable = '' }] = [line, takeValue()];
    yield { key, line: first, value, hasReference: /\$[{A-Za-z_]/.test(expandable) && !expandable.includes('\\$') };
  }
}

/** For a document that is fetched again and again, and so must keep its meaning from one version of Berth to the next. */
export const readDotenv = (document: string): Generator<Assignment> => read(document, 'plain');

/** For what a person brings. It also knows the escapes of Heroku and Compose, and refuses what they disagree on. */
export const readPastedDotenv = (document: string): Generator<Assignment> => read(document, 'pasted');
