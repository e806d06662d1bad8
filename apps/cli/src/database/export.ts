import { randomBytes } from 'node:crypto';
import { open, rename, rm } from 'node:fs/promises';
import { PassThrough, Readable } from 'node:stream';
import { isRestoring } from '@berth/application';
import { IMPORT_SCRIPT } from '@berth/operator';
import type { Session } from '../commands/session.ts';
import { exec } from '../run/exec.ts';
import { type PsqlFlags, startClient } from '../run/psql.ts';
import { note, write } from '../terminal.ts';

const PROGRESS_MS = 2000;

const size = (bytes: number): string =>
  bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;

/** Notes the count every two seconds in which it has grown. */
function counter({ cleanUp }: Session, describe: (done: string) => string): { bytes: number } {
  const count = { bytes: 0, noted: 0 };
  const tell = (): void => {
    if (count.bytes > count.noted) note(describe(size(count.bytes)));
    count.noted = count.bytes;
  };
  cleanUp.adopt(setInterval(tell, PROGRESS_MS), clearInterval);
  return count;
}

function assertOpen({ resource, ref }: Session): void {
  if (isRestoring(resource.status?.database?.restore))
    throw new Error(`The database of ${ref.name} is being restored. Wait until that has ended.`);
}

/** A file gets its name only once the dump is whole, so a failure never replaces a good one. */
export async function exportDump(session: Session, file: string, flags: PsqlFlags): Promise<void> {
  assertOpen(session);
  if (file === '-' && process.stdout.isTTY) throw new Error('A dump is binary. Name a file, or redirect the output.');
  const partial = `${file}.${randomBytes(4).toString('hex')}.partial`;
  const handle = file === '-' ? undefined : await open(partial, 'wx', 0o600);
  if (handle) session.cleanUp.defer(() => handle.close().then(() => rm(partial, { force: true })));
  const count = counter(session, (done) => `Received ${done}.`);
  const exitCode = await exec(session, await startClient(session, flags), {
    command: ['pg_dump', '--format=custom', '--no-owner', '--no-acl'],
    input: Readable.from([]),
    async output(bytes) {
      await (handle ? handle.appendFile(bytes) : write(process.stdout, bytes));
      count.bytes += bytes.length;
    },
  });
  if (exitCode !== 0) throw new Error(`pg_dump failed${handle ? `, and ${file} was not written` : ''}.`);
  if (handle) await handle.sync().then(() => rename(partial, file));
  note(`Exported ${size(count.bytes)}${handle ? ` to ${file}` : ''}.`);
}

export interface ImportFlags extends PsqlFlags {
  replace?: boolean;
}

export async function importDump(session: Session, file: string, flags: ImportFlags): Promise<void> {
  assertOpen(session);
  if (file === '-' && process.stdin.isTTY) throw new Error('Name a file, or pipe a dump in.');
  const handle = file === '-' ? undefined : session.cleanUp.use(await open(file));
  const stats = await handle?.stat();
  if (stats?.isDirectory()) throw new Error(`${file} is a folder. Dump with pg_dump --format=custom.`);
  const count = counter(session, (done) => `Sent ${done}${stats?.size ? ` of ${size(stats.size)}` : ''}.`);
  const pod = await startClient(session, flags);
  const source = handle?.createReadStream({ autoClose: false }) ?? process.stdin;
  const input = new PassThrough();
  source.on('error', (error: Error) => input.destroy(error)).pipe(input);
  source.on('data', ({ length }: Buffer) => (count.bytes += length));
  session.cleanUp.defer(() => void source.destroy());
  const command = ['python3', '-c', IMPORT_SCRIPT, ...(flags.replace ? ['--replace'] : [])];
  if ((await exec(session, pod, { command, input })) !== 0) throw new Error('Nothing was imported.');
  note(`Imported ${size(count.bytes)}. The app's role owns all of it.`);
}
