import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const PRELUDE = `
import json, pathlib, tempfile
import parameters
folder = tempfile.TemporaryDirectory()
data = pathlib.Path(folder.name)
status = {"state": "running"}
parameters.patroni = lambda *_, **__: (200, json.dumps(status))
parameters.say = lambda _: None
def write(digest): (data / "postgresql.conf").write_text(f"berth.parameters = '{digest}'")
def save(digest): (data / "patroni.dynamic.json").write_text(json.dumps({"berth.parameters": digest}))
def look():
    member.restart_if_asked()
    member.read_status()
    print(json.dumps({**member.report, "isBehind": member.is_behind()}))
write("old"), save("old"), (data / "restart").write_text("")
member = parameters.Parameters(data, data / "restart")
member.read_status()
`;

/** The report at each `look()` of these Python steps, in which the test plays Patroni. */
function reports(...steps) {
  const options = {
    cwd: join(import.meta.dirname, 'member'),
    env: { ...process.env, PYTHONPATH: '../shared' },
    encoding: 'utf8',
  };
  const lines = execFileSync('python3', ['-B', '-c', PRELUDE + steps.join('\n')], options);
  return lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

test('parameters count as loaded only once Patroni knows whether they need a restart', () => {
  expect(reports('write("new"); look()', 'status["pending_restart"] = True; save("new"); look()')).toMatchObject([
    { parameters: 'old' },
    { parameters: 'new', pendingRestart: true },
  ]);
});

test('parameters that Patroni took without writing them need a restart', () => {
  expect(reports('save("new"); look()', 'write("new"); look()')).toMatchObject([
    { parameters: 'new', pendingRestart: true },
    { parameters: 'new', pendingRestart: null },
  ]);
});

test('a restart is never reported beside the pending restart that it ended', () => {
  const steps = [
    'status["pending_restart"] = True; look()',
    '(data / "restart").write_text("asked"); status = {"state": "unknown"}; look()',
    'status = {"state": "running"}; look()',
  ];
  expect(reports(...steps)).toMatchObject([
    { restarted: '', pendingRestart: true },
    { restarted: '', pendingRestart: true, isBehind: true },
    { restarted: 'asked', pendingRestart: null, isBehind: false },
  ]);
});
