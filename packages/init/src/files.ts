import { Refused } from '@berth/commands';

export interface File {
  /** Its path from the app's folder. */
  name: string;
  text: string;
}

export const LONGEST_FILE = 2 ** 20;
export const MOST_FILES = 50;

/** Its message has the place, such as `Procfile:3`, and no value. */
export const badInput = (place: string, why: string): Refused =>
  new Refused({ kind: 'input', message: `${place}: ${why}` });

export const baseName = (path: string): string => path.split(/[/\\]/).findLast(Boolean) ?? '';

export function kindOf(path: string): 'procfile' | 'compose' | 'env' | undefined {
  const name = baseName(path);
  if (/^procfile(\.txt)?$/i.test(name)) return 'procfile';
  if (/^(docker-)?compose([.-][\w.-]+)?\.ya?ml$/.test(name)) return 'compose';
  return name.endsWith('.env') && !/example|sample|template/.test(name) ? 'env' : undefined;
}

export const plainPath = (path: string): string => path.replaceAll(/(?<=^|\/)\.\//g, '');

/** A browser gives files without their folders. */
export const fileAt = (files: File[], path: string): File | undefined =>
  files.find(({ name }) => name === plainPath(path)) ??
  (kindOf(path) === 'compose' || baseName(path) === '.env'
    ? undefined
    : files.find(({ name }) => name === baseName(path)));

export function checkSizes(files: File[]): void {
  for (const [index, { name, text }] of files.entries()) {
    if (index >= MOST_FILES) throw badInput(name, `There are more than ${MOST_FILES} files.`);
    if (text.length > LONGEST_FILE) throw badInput(name, 'It is larger than 1 MiB.');
    if (text.includes('\0')) throw badInput(name, 'It is not UTF-8 text. Save it as that.');
  }
}
