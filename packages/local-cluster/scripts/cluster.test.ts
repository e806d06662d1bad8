import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';

const cluster = (args) =>
  execa(process.execPath, [join(import.meta.dirname, 'cluster.ts'), ...args.split(' ')], { reject: false, all: true });

test.for([
  ['--help', 0, 'with-docker'],
  ['up --help', 0, '--nodes'],
  ['up --nodse 3', 1, 'Did you mean --nodes?'],
  ['down --port eighty', 1, 'A port is a number'],
  ['load', 1, "missing required argument 'source'"],
])('%s gets help or a message, and no stack trace', async ([args, code, said]) => {
  const { exitCode, all } = await cluster(args);
  expect([exitCode, all]).toEqual([code, expect.stringContaining(said)]);
  expect(all).not.toMatch(/^\s+at /m);
});
