import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';

// A standby's loop as Patroni runs it, on virtual time. The member tests run the real one.
const STANDBY = `
import json, sys, time
from types import SimpleNamespace as Object
from lock_expiry import elect_at_expiry

given = json.loads(sys.argv[1])
renewals, now, probes = given["renewals"], 0, []
time.monotonic = lambda: now
members = [Object(name=name, api_url=name) for name in ("primary", "standby")]

def wait(_, timeout):
    global now
    renewal = min((at for at in renewals if now < at <= now + timeout), default=None)
    now = renewal or now + timeout
    return renewal is not None

class Ha:
    dcs = Object(ttl=20, watch=wait)
    has_lock = lambda self, _: False
    watch = lambda self, timeout: wait(None, timeout + 0.5)

    def fetch_node_status(self, member):
        global now
        answer = given["primary"] if member.name == "primary" else "answers"
        probes.append([member.name, now])
        now += 2 if answer == "hangs" else 0
        return Object(member=member, reachable=answer == "answers")

elect_at_expiry(Ha)
ha, next_run = Ha(), 0
while now < (renewed := max(at for at in renewals if at <= now)) + 20:
    ha.cluster = Object(is_unlocked=lambda: False, leader=Object(version=renewed, member=members[0]))
    next_run += 3
    if ha.watch(next_run - now):
        next_run = now
reachable = [ha.fetch_node_status(member).reachable for member in members]
print(json.dumps({"decidedAt": now, "reachable": reachable, "probes": probes}))
`;

function election(primary, renewals = [0]) {
  const options = { cwd: join(import.meta.dirname, 'member'), encoding: 'utf8' } as const;
  return JSON.parse(execFileSync('python3', ['-B', '-c', STANDBY, JSON.stringify({ primary, renewals })], options));
}

test("a frozen primary is waited for in its lock's last seconds, and the other standby is asked in the election", () => {
  expect(election('hangs')).toEqual({
    decidedAt: 20,
    reachable: [false, true],
    probes: [
      ['primary', 18],
      ['standby', 20],
    ],
  });
});

test.for(['answers', 'refuses'])('a primary that %s at once is asked again in the election', (primary) => {
  const { decidedAt, probes } = election(primary);
  expect([decidedAt, probes.slice(1)]).toEqual([
    20,
    [
      ['primary', 20],
      ['standby', 20],
    ],
  ]);
});

test.for([3, 17, 19])('a renewal after %d s puts off the election by a whole lock', (renewal) => {
  const { decidedAt, probes } = election('answers', [0, renewal]);
  expect(decidedAt).toBe(renewal + 20);
  expect(probes.filter(([, at]) => at < 18)).toEqual([]);
});
