import { LogUnavailable, type PodLogLine, podLogLines } from '@berth/kube';
import { ApiError, explain } from '../errors.ts';

export interface LogLine {
  at?: string;
  text: string;
}

export const LONGEST_LINE = 16_384;

function shown({ at, text }: PodLogLine): LogLine {
  const line = text.replace(/\r?\n$/, '');
  return { at: at || undefined, text: line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line };
}

/** One batch of lines for each chunk. Its errors are sentences for the user. */
export async function* logLines(chunks: AsyncIterable<string>): AsyncGenerator<LogLine[]> {
  try {
    for await (const lines of podLogLines(chunks, LONGEST_LINE + 1)) yield lines.map(shown);
  } catch (error) {
    if (error instanceof LogUnavailable)
      throw new ApiError('SERVICE_UNAVAILABLE', `The node can't give this log, and says: ${error.message}`);
    throw explain(error) ?? new ApiError('SERVICE_UNAVAILABLE', 'The log was cut off.');
  }
}
