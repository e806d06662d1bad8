import { basename, resolve } from 'node:path';
import { dotenvText, initApplication, manifestText, slug } from '@berth/init';
import { Command } from 'commander';
import { image, label } from '../commands/arguments.ts';
import { withExamples } from '../examples.ts';
import { note } from '../terminal.ts';
import { readFolder } from './folder.ts';

interface InitFlags {
  name?: string;
  image?: string;
  env?: boolean;
}

const quoted = (word: string): string => (/^[\w./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

async function init(bin: string, folder: string, flags: InitFlags): Promise<void> {
  const name = flags.name ?? (slug(basename(resolve(folder)), 40) || 'app');
  const { manifest, variables, notes } = initApplication(await readFolder(folder), { name, image: flags.image });
  process.stdout.write(flags.env ? dotenvText(variables) : manifestText(manifest));
  if (flags.env) return;
  for (const line of notes) note(`- ${line}`);
  note('Next, with the manifest saved as application.yaml:');
  note('kubectl apply -f application.yaml');
  if (manifest.spec.config) note(`${bin} init ${quoted(folder)} --env | ${bin} config import ${name} -`);
  note(`${bin} wait ${name}`);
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
