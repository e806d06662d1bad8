import { splitLines } from './lines.ts';

export interface PodLogLine {
  /** In UTC and with nine decimals, so that text order is time order. Empty if no line so far had a time. */
  at: string;
  /** With its line break, if it has one. */
  text: string;
}

/** What kubelet or the container runtime says in the place of a log. */
export class LogUnavailable extends Error {}

const STAMP = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d) /;
const LONGEST_STAMP = '2006-01-02T15:04:05.000000000+07:00 '.length;

function parseLine(line: string): PodLogLine | undefined {
  const [stamp, seconds, fraction = '', zone] = STAMP.exec(line) ?? [];
  if (!stamp) return undefined;
  const utc = zone === 'Z' ? seconds : new Date(`${seconds}${zone}`).toISOString().slice(0, 19);
  return { at: `${utc}.${fraction.padEnd(9, '0')}Z`, text: line.slice(stamp.length) };
}

/**
 * The whole lines of each chunk of a log with timestamps. A line's text may be cut after `longest` characters, so one
 * that never ends holds no more memory than that.
 */
export async function* podLogLines(chunks: AsyncIterable<string>, longest = Infinity): AsyncGenerator<PodLogLine[]> {
  let unfinished = '';
  let at = '';
  for await (const chunk of splitLines(chunks, LONGEST_STAMP + longest)) {
    ({ unfinished } = chunk);
    if (chunk.lines.length === 0) continue;
    yield chunk.lines.map((text) => {
      // With `sinceTime`, a log can begin in the middle of a long line.
      const line = parseLine(`${text}\n`) ?? { at, text: `${text}\n` };
      at = line.at;
      return line;
    });
  }
  if (!unfinished) return;
  const last = parseLine(unfinished);
  // kubelet has sent status 200 by then, so it ends the body with its error, which has no time and no line break.
  if (!last) throw new LogUnavailable(unfinished);
  yield [last];
}
