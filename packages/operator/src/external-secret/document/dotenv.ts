import { DotenvError, readDotenv } from '@berth/application';
import { LIMITS } from '../limits.ts';
import { type Entry, invalid, mappingOf, tooManyValues, type Value } from './tree.ts';

export function parseDotenv(document: string): Value {
  const entries: Entry[] = [];
  try {
    for (const { key, line, value: text } of readDotenv(document))
      if (entries.push({ key, line, value: { kind: 'string', text } }) > LIMITS.values) throw tooManyValues();
  } catch (error) {
    throw error instanceof DotenvError ? invalid(`The document is not valid dotenv at ${error.message}.`) : error;
  }
  return mappingOf(entries);
}
