import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const SEGMENT = 2 ** 24;

test.for([
  // On a volume of 64 segments: those that wait, those that are free, and what happens with and without the bucket.
  [16, 30, 'None', 'None'],
  [17, 30, 'slow', 'None'],
  [33, 20, 'slow', 'drop'],
  [3, 7, 'slow', 'drop'],
  [2, 1, 'None', 'None'],
  [3, 1, 'drop', 'drop'],
  [57, 1000, 'drop', 'drop'],
] as const)(
  'with %d segments waiting and %d free: %s while the bucket answers, else %s',
  ([waiting, free, ...wanted]) => {
    const sizes = `${waiting}, ${free * SEGMENT}, ${64 * SEGMENT}`;
    const script = `from pgbackrest_push import relief\nprint(relief(${sizes}, False), relief(${sizes}, True), end="")`;
    const options = { cwd: join(import.meta.dirname, 'archive'), encoding: 'utf8' } as const;
    expect(execFileSync('python3', ['-B', '-c', script], options).split(' ')).toEqual(wanted);
  },
);
