import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const SCRIPT = `import json, pathlib, tempfile
from peers import Peers
folder = tempfile.TemporaryDirectory()
poolers = [Peers(each, pathlib.Path(folder.name, each)) for each in ("10.0.0.1", "10.0.0.2", "fd00::3")]
for each in poolers:
    each.id = 7
forged = ["berth-pooler/0/10.0.0.9", "berth-pooler/16384/10.0.0.9", "berth-pooler/9/elsewhere.example"]
for _ in range(5):
    names = [each.name() for each in poolers]
    for each in poolers:
        each.learn(names + forged)
for each in poolers:
    each.learn([])
print(json.dumps([[each.id, each.address, each.addresses] for each in poolers]))`;

test('poolers that drew the same ID end with one each, and know the others through a failover', () => {
  const options = { cwd: join(import.meta.dirname, 'jobs'), encoding: 'utf8' } as const;
  const poolers = JSON.parse(execFileSync('python3', ['-B', '-c', SCRIPT], options));
  expect(new Set(poolers.map(([id]) => id)).size).toBe(3);
  for (const [own, , addresses] of poolers) {
    expect(addresses).toMatchObject(Object.fromEntries(poolers.filter(([id]) => id !== own)));
    expect(Object.values(addresses).join()).not.toMatch(/10\.0\.0\.9|elsewhere/);
  }
});
