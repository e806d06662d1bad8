import { execFile } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

test('setting the roles gives up on a Postgres that hangs, so that the agent can go on to report it', async ({
  onTestFinished,
}) => {
  const PGHOST = mkdtempSync(`${tmpdir()}/berth-hanging-`);
  const hanging = createServer().listen(`${PGHOST}/.s.PGSQL.5432`);
  onTestFinished(() => void hanging.close());
  const env = { PATH: process.env.PATH, PGHOST };
  const run = promisify(execFile)('bash', [`${import.meta.dirname}/shared/roles.sh`], { env });
  await expect(run).rejects.toThrow('timeout expired');
});
