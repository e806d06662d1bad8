import { expect } from 'vitest';
import { test } from '../test/member-python.ts';

// The test plays Patroni and the API server. Provisioning is the slow step, during which the agent is told to end.
const SCRIPT = `
import os, signal, sys, threading
os.environ["POSTGRES_MAJOR"], sys.argv = "17", ["agent.py", "0"]
import agent, checks, index_guard
for name in ("revision", "restart", "patroni.yml", "replication-password"): (clients.ADMIN / name).write_text("1")
agent.PASSFILE, index_guard.ADMITTED = clients.ADMIN / "pgpass", clients.ADMIN / "admitted"
index_guard.admit("all")
agent.RESTART_REQUEST, agent.LOADED_PASSWORDS = clients.ADMIN / "restart", clients.ADMIN / "patroni.yml"
agent.IndexGuard.run = agent.Membership.run = agent.Recovery.run = agent.Monitor.run = agent.Monitor.serve = lambda _: threading.Event().wait()
checks.is_hanging = lambda _: False
states = ["starting"] * 5
agent.patroni = lambda *_: (200, json.dumps({"state": states.pop() if states else "running", "role": "primary"}))
agent.patch_own_pod = lambda metadata: print(metadata["annotations"][agent.REPORT], flush=True)
start = agent.Agent.__init__
def started(self, pid):
    start(self, pid)
    self.applied_revision = "1"
agent.Agent.__init__ = started
agent.provision = lambda _: clients.psql(f"\\\\! kill {os.getpid()}\\nSELECT pg_sleep(600)")
agent.main()
`;

test('a new agent reports a working login before it provisions, and SIGTERM ends it in the midst of that', async ({
  member,
}) => {
  const reports = await member.python(SCRIPT);
  expect(reports.map(({ login, provisioned }) => [login, provisioned])).toEqual([
    [undefined, undefined],
    ['1', undefined],
  ]);
});
