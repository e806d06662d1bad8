import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { type FileHandle, open, rename, rm } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { getSystemErrorMessage } from 'node:util';
import { formatBytes, parseRestoreRequest } from '@berth/application';
import type { Session } from '../commands/session.ts';
import { exec } from '../run/exec.ts';
import { type PsqlFlags, startClient } from '../run/psql.ts';
import { note, write } from '../terminal.ts';
import { counter } from './counter.ts';

const isFolder = (file: string): boolean => !!statSync(file, { throwIfNoEntry: false })?.isDirectory();

const create = (file: string): Promise<FileHandle> =>
  open(file, 'wx', 0o600).catch(({ errno = 0 }: NodeJS.ErrnoException) => {
    throw new Error(`Can't write in ${dirname(resolve(file))}: ${getSystemErrorMessage(errno)}.`);
  });

/** A file gets its name only once the dump is whole, so a failure never replaces a good one. */
export async function exportDump(session: Session, file: string, flags: PsqlFlags): Promise<void> {
  const { phase, request = '' } = session.resource.status?.database?.restore ?? {};
  if (phase === 'Starting' || phase === 'Reverting')
    throw new Error(`The database of ${session.ref.name} is cutting over to other data. Try again in a few seconds.`);
  // The app's role can't read what an upgrade keeps in the database.
  if (phase === 'Following' && parseRestoreRequest(request).kind === 'upgrade')
    throw new Error(`The database of ${session.ref.name} is being upgraded. Try again when that has ended.`);
  if (file === '-' && process.stdout.isTTY) throw new Error('A dump is binary. Name a file, or redirect the output.');
  if (file !== '-' && isFolder(file)) throw new Error(`${file} is a folder. Name a file.`);
  const partial = `${file}.${randomBytes(4).toString('hex')}.partial`;
  const handle = file === '-' ? undefined : await create(partial);
  if (handle) session.cleanUp.defer(() => handle.close().then(() => rm(partial, { force: true })));
  const count = counter(session, (done) => `Received ${done}.`);
  const exitCode = await exec(session, await startClient(session, flags, { isTransfer: true }), {
    // The default level takes most of a dump's time. zstd is faster still, but pg_dump gives it no checksum.
    command: ['pg_dump', '--format=custom', '--compress=1', '--no-owner', '--no-acl'],
    input: Readable.from([]),
    async output(bytes) {
      await (handle ? handle.appendFile(bytes) : write(process.stdout, bytes));
      count.bytes += bytes.length;
    },
  });
  if (exitCode !== 0) throw new Error(`pg_dump failed${handle ? `, and ${file} was not written` : ''}.`);
  if (handle) await handle.sync().then(() => rename(partial, file));
  note(`Exported ${formatBytes(count.bytes)}${handle ? ` to ${file}` : ''}.`);
}
