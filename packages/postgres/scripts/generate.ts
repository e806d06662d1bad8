// Writes src/generated: the Python as a JSON module, which every bundler can carry, and the types of its messages.
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { MESSAGES } from '../src/messages/index.ts';
import { pythonTypes } from './python-types.ts';

const python = new URL('../python/', import.meta.url);
const generated = new URL('../src/generated/', import.meta.url);

async function filesIn(folder: string): Promise<Record<string, string>> {
  const names = (await readdir(new URL(folder, python))).filter((name) => /\.(py|sh|sql)$/.test(name)).sort();
  const read = async (name: string): Promise<string[]> => [
    name,
    await readFile(new URL(folder + name, python), 'utf8'),
  ];
  return Object.fromEntries(await Promise.all(names.map(read))) as Record<string, string>;
}

const shared = { ...(await filesIn('shared/')), ...(await filesIn('archive/')) };
const scripts = {
  member: { ...shared, ...(await filesIn('member/')) },
  jobs: { ...shared, ...(await filesIn('jobs/')) },
  volume: await filesIn('volume/'),
};
await mkdir(generated, { recursive: true });
await writeFile(new URL('scripts.json', generated), JSON.stringify(scripts));
await writeFile(new URL('messages.pyi', generated), pythonTypes(MESSAGES));
