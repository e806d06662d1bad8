import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { eventually, startPostgres } from '@berth/testing';
import { test as base, expect } from 'vitest';
import { contentsOf, scriptFor } from './schemas.ts';

const PYTHON = join(import.meta.dirname, '../python');

/** A server as a new member or a candidate has it: an empty database, and its owner. Its Jobs run in `folder`. */
async function server(folder, owner) {
  const postgres = await startPostgres('postgres');
  const database = `${owner} db`;
  const env = {
    ...postgres.env,
    PGDATABASE: database,
    PYTHONDONTWRITEBYTECODE: '1',
    PYTHONPATH: ['archive', 'shared'].map((name) => join(PYTHON, name)).join(delimiter),
  };
  const exec = async (file, args, more = {}, encoding = 'utf8') =>
    (await promisify(execFile)(file, args, { cwd: folder, env: { ...env, ...more }, encoding, maxBuffer: 2 ** 26 }))
      .stdout;
  const sql = async (script, more) =>
    (await exec('bash', ['--norc', '-c', 'psql -XAtq -v ON_ERROR_STOP=1 <<<"$0"', script], more)).trim();
  await sql(`CREATE ROLE ${owner} LOGIN PASSWORD 'own'; CREATE DATABASE "${database}" OWNER ${owner}`, {
    PGDATABASE: 'postgres',
  });
  async function job(script, more) {
    const TMPDIR = mkdtempSync(join(folder, 'tmp-'));
    const log = join(TMPDIR, 'message');
    const failed = await exec('python3', [join(PYTHON, 'jobs', script)], {
      TERMINATION_LOG: log,
      TMPDIR,
      ...more,
    }).then(
      () => false,
      (error) => (error.stderr.includes('Traceback') ? Promise.reject(error) : true),
    );
    return { failed, ...JSON.parse(readFileSync(log, 'utf8')) };
  }
  const loader = { APP_USER: owner, APP_DATABASE: database, PGDATABASE: 'postgres' };
  return {
    sql,
    job,
    path: env.PATH,
    asLive: { LIVE_HOST: env.PGHOST, LIVE_PORT: env.PGPORT },
    output: (file, ...args) => exec(file, args, {}, 'buffer'),
    stop: () => postgres.stop(),
    start: () => postgres.start(),
    remove: () => postgres.remove(),
    fill: (schemas) => sql(scriptFor(schemas, { database, owner })),
    contents: () => contentsOf((file, ...args) => exec(file, args), owner),
    isLoaded: async () => (await sql("SELECT to_regrole('berth_loaded')", { PGDATABASE: 'postgres' })) !== '',
    backUp: (keep = 7, more = {}) => job('backup.py', { KEEP: String(keep), ...more }),
    restore: (more = {}) => job('restore.py', { BACKUP: 'latest', ...loader, ...more }),
    /** Imports `bytes`. With `staysOpen`, the upload never ends. */
    async load(bytes, { staysOpen = false, ...more } = {}) {
      const UPLOAD = join(mkdtempSync(join(folder, 'tmp-')), 'upload');
      const result = job('import_dump.py', { UPLOAD, ...loader, ...more });
      await eventually(() => expect(existsSync(UPLOAD)).toBe(true));
      // In a process, since opening a pipe that nobody reads would block one of Node's threads for good.
      const upload = execFile('sh', ['-c', 'exec cat >"$0"', UPLOAD], () => {});
      upload.stdin.on('error', () => {})[staysOpen ? 'write' : 'end'](bytes);
      return result.finally(() => upload.kill());
    },
  };
}

export const test = base.extend({
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'berth-dumps-'));
    await use(folder);
    rmSync(folder, { recursive: true });
  },
  start: async ({ folder }, use) => {
    const servers = [];
    await use(async (owner = 'app') => {
      const started = await server(folder, owner);
      servers.push(started);
      return started;
    });
    for (const each of servers) each.remove();
  },
});
