import { Refused, variablesOf } from '@berth/commands';

export interface File {
  name: string;
  text: string;
}

export const LONGEST_FILE = 2 ** 20;

/** Its message names the file, and none of its values. */
export const badFile = ({ name }: Pick<File, 'name'>, why: string): Refused =>
  new Refused({ kind: 'input', message: `${name}: ${why}` });

export const baseName = (path: string): string => path.replace(/[/\\]+$/, '').replace(/^.*[/\\]/, '');

export function kindOf(path: string): 'procfile' | 'compose' | 'env' | undefined {
  const name = baseName(path);
  if (/^procfile(\.txt)?$/i.test(name)) return 'procfile';
  if (/^(docker-)?compose(\.override)?\.ya?ml$/.test(name)) return 'compose';
  return name.endsWith('.env') && !/example|sample|template/.test(name) ? 'env' : undefined;
}

export function readVariables(file: File): Record<string, string> {
  try {
    return variablesOf(file.text);
  } catch (error) {
    throw error instanceof Refused ? badFile(file, error.message) : error;
  }
}
