import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';

/** Ends a Job whose work is this Python statement. */
function finish(work) {
  const folder = mkdtempSync(join(tmpdir(), 'berth-job-'));
  const TERMINATION_LOG = join(folder, 'message');
  const PYTHONPATH = ['jobs', 'archive', 'shared'].map((name) => join(import.meta.dirname, name)).join(delimiter);
  const script = `from job import *\ndef work(): ${work}\nfinish_with(work)`;
  const env = { PATH: process.env.PATH, PYTHONPATH, TERMINATION_LOG };
  const { status, stderr } = spawnSync('python3', ['-B', '-c', script], { env, encoding: 'utf8' });
  const bytes = readFileSync(TERMINATION_LOG);
  rmSync(folder, { recursive: true });
  expect(bytes.length).toBeLessThanOrEqual(4096);
  return { status, log: stderr, message: JSON.parse(String(bytes)) };
}

test('any exception ends as a sentence, which quotes no value', () => {
  const { status, log, message } = finish("return {}['secret']");
  expect([status, message]).toEqual([1, { text: expect.stringMatching(/^Berth's Job met an unexpected KeyError/) }]);
  expect(log).not.toMatch(/secret|Traceback/);
});

test("an archive's error keeps its reason", () => {
  const { message } = finish("raise ArchiveError('ArchiveUnreachable', 'It is away.')");
  expect(message).toEqual({ text: 'It is away.', reason: 'ArchiveUnreachable' });
});

test('a long list is shortened in the message, and is whole in the log', () => {
  const { status, log, message } = finish(
    "return {'text': '\\U0001F600' * 2000, 'leftOut': [f'thing {n}' for n in range(5000)]}",
  );
  expect(status).toBe(0);
  expect(message.leftOut[0]).toBe('thing 0');
  expect(message.leftOut.at(-1)).toBe(`and ${5001 - message.leftOut.length} more`);
  expect(log).toContain('thing 4999');
});
