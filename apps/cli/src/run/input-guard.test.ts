import { execa } from 'execa';
import { expect, test } from 'vitest';
import { guarded, guardProbe, withoutMark } from './input-guard.ts';

const run = ([program, ...args], options = {}) =>
  execa(program, args, { reject: false, extendEnv: false, env: { PATH: process.env.PATH }, input: '', ...options });

test('the guard reads what a command leaves, and its mark is taken out wherever a chunk ends', async () => {
  const command = guarded(['sh', '-c', 'head -c 2; printf "a\\036b" >&2; exit 3']);
  const { exitCode, stdout, stderr } = await run(command, { input: 'x'.repeat(3e6) });
  expect([exitCode, stdout]).toEqual([3, 'xx']);
  const bytes = Buffer.from(`${stderr}c`);
  for (let at = 0; at <= bytes.length; at++) {
    let marks = 0;
    const chunks = [bytes.subarray(0, at), bytes.subarray(at)].map(withoutMark(() => marks++));
    expect([Buffer.concat(chunks).toString(), marks]).toEqual(['a\x1ebc', 1]);
  }
});

test("no shell is put before a command that it can't find", async () => {
  expect((await run(guardProbe(['cat']))).exitCode).toBe(0);
  expect((await run(guardProbe(['no-such-program']))).exitCode).not.toBe(0);
});
