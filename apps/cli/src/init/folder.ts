import { readdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type File, kindOf, pathsNamedBy } from '@berth/init';
import { readText } from '../read-text.ts';

/** The files of the usual names, and those that they name. */
export async function readFolder(folder: string): Promise<File[]> {
  const names = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    throw ['ENOENT', 'ENOTDIR'].includes(error.code ?? '') ? new Error(`${folder} is no folder.`) : error;
  });
  const [files, tried] = [[] as File[], new Set<string>()];
  for (
    let next = names.filter(kindOf).sort();
    next.length > 0;
    next = pathsNamedBy(files).filter((each) => !tried.has(each))
  )
    for (const name of next) {
      tried.add(name);
      try {
        files.push({ name, text: await readText(resolve(folder, name)) });
      } catch (error) {
        // A Python project's .env is often a folder.
        if (!['ENOENT', 'ENOTDIR', 'EISDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      }
    }
  return files;
}
