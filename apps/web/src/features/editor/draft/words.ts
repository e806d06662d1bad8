import { quote, split } from 'shlex';

/** Splits as a shell does, but expands nothing. */
export function splitWords(line: string): string[] {
  try {
    return split(line);
  } catch {
    throw new Error('A quote or a backslash is left open');
  }
}

/** A text field would turn a carriage return into a line feed. */
const quoteWord = (word: string): string =>
  word.includes('\r') ? `$'${word.replaceAll(/[\\']/g, '\\$&').replaceAll('\r', '\\r')}'` : quote(word);

export function joinWords(words: string[]): string {
  return words.map(quoteWord).join(' ');
}
