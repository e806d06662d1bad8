import { readdir } from 'node:fs/promises';
import { basename, join, normalize, resolve } from 'node:path';
import { composeOf, dotenvText, envFilesOf, type File, initApplication, kindOf, manifestText, slug } from '@berth/init';
import { Command } from 'commander';
import { image, label } from './commands/arguments.ts';
import { withExamples } from './examples.ts';
import { readText } from './read-text.ts';
import { note } from './terminal.ts';

interface InitFlags {
  name?: string;
  image?: string;
  env?: boolean;
}

async function readFiles(folder: string): Promise<File[]> {
  const read = async (name: string): Promise<File> => ({ name, text: await readText(join(folder, name)) });
  const entries = await readdir(folder, { withFileTypes: true });
  // A Python project's .env is often a folder.
  const files = await Promise.all(
    entries.flatMap((each) => (kindOf(each.name) && !each.isDirectory() ? read(each.name) : [])),
  );
  const named = new Set(
    composeOf(files)
      ?.services.flatMap(envFilesOf)
      .map((path) => normalize(path)),
  );
  const more = [...named].filter((path) => !files.some(({ name }) => name === path));
  const absent = (error: NodeJS.ErrnoException): [] | Promise<never> =>
    error.code === 'ENOENT' ? [] : Promise.reject(error);
  return [...files, ...(await Promise.all(more.map((path) => read(path).catch(absent)))).flat()];
}

async function init(bin: string, folder: string, flags: InitFlags): Promise<void> {
  const name = flags.name ?? (slug(basename(resolve(folder))) || 'app');
  const { manifest, variables, notes } = initApplication(await readFiles(folder), { name, image: flags.image });
  process.stdout.write(flags.env ? dotenvText(variables) : manifestText(manifest));
  if (flags.env) return;
  for (const line of notes) note(line);
  const count = Object.keys(variables).length;
  if (count > 0)
    note(
      `Apply the manifest. It then waits for its ${count} variables: ${bin} init ${folder} --env | ${bin} config import ${name} -`,
    );
}

export const initCommand = (bin: string): Command =>
  withExamples(
    new Command('init')
      .description('print a manifest from a Procfile, a Compose file and a .env')
      .argument('[folder]', 'where they are', '.')
      .option('--name <name>', "the Application's (default: the folder's)", label)
      .option('--image <image>', "the app's (default: the Compose file's)", image)
      .option('--env', 'print the variables instead, for config import')
      .action((folder: string, flags: InitFlags) => init(bin, folder, flags)),
    [`${bin} init > application.yaml`, `${bin} init --env | ${bin} config import shop -`],
  );
