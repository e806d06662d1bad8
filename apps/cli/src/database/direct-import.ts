import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { messageOf } from '@berth/kube';
import type { Execution } from '../run/exec.ts';

/** Runs a client program with the app's login, and gives its exit code. A failed input must end the program's. */
export type Client = (command: string[], streams?: Pick<Execution, 'input' | 'output'>) => Promise<number>;

type Bytes = AsyncIterable<Buffer>;

const HEAD_BYTES = 512;
const TRAILER = '-- PostgreSQL database dump complete';

const PSQL = ['psql', '-XAtq', '--set=ON_ERROR_STOP=1', '--set=VERBOSITY=terse'];
const PG_RESTORE = ['pg_restore', '--single-transaction', '--no-owner', '--no-acl', '--no-tablespaces', '--dbname='];
const OWN_TABLES = `SELECT count(*) FROM pg_class c WHERE relkind IN ('r', 'p') AND pg_get_userbyid(relowner) = user
  AND relnamespace::regnamespace::text !~ '^(pg_|information_schema$)'
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = c.tableoid AND objid = c.oid AND deptype = 'e')`;

async function countTables(client: Client): Promise<number> {
  let text = '';
  const exitCode = await client([...PSQL, '-c', OWN_TABLES], {
    output: async (bytes) => void (text += bytes.toString()),
  });
  if (exitCode !== 0) throw new Error("psql can't list the database's tables.");
  return Number(text);
}

/** The dump, unzipped, and its first bytes. */
async function unpack(dump: Bytes): Promise<{ head: Buffer; whole: Bytes }> {
  const rest = dump[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await rest.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): Bytes {
    yield head;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  if (head[0] !== 0x1f || head[1] !== 0x8b) return { head, whole: whole() };
  return unpack(pipeline(Readable.from(whole()), createGunzip(), () => undefined));
}

/** psql's own --single-transaction would commit a file that is cut short. */
async function* inTransaction(script: Bytes): Bytes {
  let tail = Buffer.alloc(0);
  yield Buffer.from('BEGIN;\n');
  for await (const chunk of script) {
    tail = Buffer.concat([tail, chunk]).subarray(-HEAD_BYTES);
    yield chunk;
  }
  if (!tail.includes(TRAILER)) throw new Error('The file is cut short, or is no dump of pg_dump');
  yield Buffer.from('\nCOMMIT;\n');
}

/** Loads a dump into a database that Berth doesn't run, and says what came of it. */
export async function importDirectly(dump: Bytes, client: Client): Promise<string> {
  if ((await countTables(client)) > 0)
    throw new Error('The database has tables, and Berth can replace only a database that it runs. Drop them first.');
  const { head, whole } = await unpack(dump);
  const isTar = head.toString('latin1', 257, 262) === 'ustar';
  const format = head.toString('latin1', 0, 5) === 'PGDMP' ? 'custom' : isTar && 'tar';
  const [command, input, cure] = format
    ? [[...PG_RESTORE, `--format=${format}`], whole, "If its version isn't the server's, give --image."]
    : [[...PSQL, '--output=/dev/null'], inTransaction(whole), 'Dump with --no-owner --no-acl, or --format=custom.'];
  const failure = await client(command, { input: Readable.from(input) }).then(
    (exitCode) => exitCode !== 0 && `${command[0]} failed. ${cure}`,
    (error: unknown) => messageOf(error).replace(/\.?$/, '.'),
  );
  // A plain dump can commit by itself, and a lost connection hides the outcome. So look.
  const tables = await countTables(client).catch(() => undefined);
  const state =
    tables === undefined
      ? 'Check what the database has now.'
      : `The app's role now has ${tables} table${tables === 1 ? '' : 's'}.`;
  if (failure) throw new Error(`${failure} ${state}`);
  await client([...PSQL, '-c', 'SET client_min_messages = error', '-c', 'ANALYZE']);
  return `Imported the dump. ${state}`;
}
