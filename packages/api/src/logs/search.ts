import { stripVTControlCharacters } from 'node:util';
import { kinds, pathOf } from '@berth/kube';
import { z } from 'zod';
import type { User } from '../access/user.ts';
import { type LogLine, logLines } from './log-lines.ts';
import { logSource } from './logs.ts';

export const logSearch = logSource.extend({ text: z.string().min(1).max(1000) });

export interface Found {
  /** The newest matches, without colours. */
  lines: LogLine[];
  matches: number;
  searched: number;
  /** The time of the last line that was searched. */
  until?: string;
}

export const MOST_MATCHES = 2000;
const MOST_CHARACTERS = 1_000_000;

export async function findLines(log: AsyncIterable<LogLine[]>, wanted: string): Promise<Found> {
  const found: Found = { lines: [], matches: 0, searched: 0 };
  const lowered = wanted.toLowerCase();
  let characters = 0;
  for await (const batch of log) {
    found.searched += batch.length;
    found.until = batch.at(-1)?.at;
    const matching = batch
      .map(({ at, text }) => ({ at, text: stripVTControlCharacters(text) }))
      .filter(({ text }) => text.toLowerCase().includes(lowered));
    found.matches += matching.length;
    // A copy, since a part of a string keeps the whole chunk in memory.
    for (const line of structuredClone(matching)) {
      found.lines.push(line);
      characters += line.text.length;
      while (found.lines.length > MOST_MATCHES || characters > MOST_CHARACTERS)
        characters -= found.lines.shift()?.text.length ?? 0;
    }
  }
  return found;
}

/** Searches all that the node has of a container's log, whatever the case of its letters. */
export async function searchLog(
  { client }: User,
  { namespace, pod, container, previous, text }: z.infer<typeof logSearch> & { namespace: string },
  signal: AbortSignal | undefined,
): Promise<Found> {
  const path = pathOf(kinds.pod, { namespace, name: pod }, 'log');
  const response = await client.stream({ path, query: { container, previous, timestamps: true }, signal });
  return findLines(logLines(response.setEncoding('utf8')), text);
}
