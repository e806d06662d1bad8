export interface LogLine {
  at?: string;
  text: string;
}

export const LONGEST_LINE = 16_384;

function parseLine(line: string): LogLine {
  const [, at, text = line] = /^(\d{4}-\d\d-\d\dT\S+) (.*)$/s.exec(line.slice(0, LONGEST_LINE)) ?? [];
  return { at, text: line.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text };
}

/** One batch of whole lines for each chunk. A line that never ends holds no more memory than the longest. */
export async function* logLines(chunks: AsyncIterable<string>): AsyncGenerator<LogLine[]> {
  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = (unfinished + chunk).split(/\r?\n/);
    unfinished = lines.pop()?.slice(0, LONGEST_LINE + 1) ?? '';
    if (lines.length > 0) yield lines.map(parseLine);
  }
  if (unfinished) yield [parseLine(unfinished)];
}
