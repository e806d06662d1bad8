import { expect } from 'vitest';
import { test } from '../test/member-python.ts';

// The test plays Patroni, whose steps are to write, to reload, and to save its copy.
const PRELUDE = `
import os, subprocess, time, parameters
data = pathlib.Path(os.environ["PGDATA"])
base = (data / "postgresql.conf").read_text()
def pg_ctl(*arguments):
    # Postgres refuses to run as root.
    subprocess.run(["pg_ctl", *arguments], cwd=data, user=data.stat().st_uid, stdout=subprocess.DEVNULL, check=True)
def write(digest, **values):
    lines = [f"{name} = '{value}'" for name, value in {"berth.parameters": digest, **values}.items()]
    (data / "postgresql.conf").write_text(base + "\\n".join(lines))
def reload(digest):
    pg_ctl("reload")
    while clients.psql("SHOW berth.parameters").stdout.strip() != digest: time.sleep(0.01)
def save(digest, **values):
    settings = {"postgresql": {"parameters": {"berth.parameters": digest, **values}}}
    (data / "patroni.dynamic.json").write_text(json.dumps(settings))
def change(digest, **values): write(digest, **values), reload(digest), save(digest, **values)
def look():
    member.restart_if_asked()
    member.refresh()
    show({**member.report, "isBehind": member.is_behind()})
parameters.patroni = lambda *_, **__: (200, b"")
parameters.say = lambda _: None
change("old"), (data / "restart").write_text("")
member = parameters.Parameters(data, data / "restart")
`;
const reports = (member, ...steps) => member.python(PRELUDE + steps.join('\n'));

test('parameters count as loaded once Postgres has them, and as pending until it runs with them', async ({
  member,
}) => {
  const steps = [
    'write("new", shared_buffers="20MB"); save("new"); look()',
    'reload("new"); look()',
    'pg_ctl("stop"); (data / "restart").write_text("asked"); look()',
    'pg_ctl("restart"); look()',
    'change("newer", shared_buffers="20MB", work_mem="9MB"); look()',
  ];
  expect(await reports(member, ...steps)).toMatchObject([
    { parameters: 'old', isBehind: true },
    { parameters: 'new', pendingRestart: true, isBehind: false },
    { restarted: '', pendingRestart: true, isBehind: true },
    { restarted: 'asked', pendingRestart: false, isBehind: false },
    { parameters: 'newer', pendingRestart: false },
  ]);
});

test("what Patroni took without writing needs a restart, but not ALTER SYSTEM or a limit that it won't take", async ({
  member,
}) => {
  const steps = [
    'save("new"); look()',
    `clients.psql("ALTER SYSTEM SET shared_buffers = '20MB'"); change("newer"); save("newer", max_connections="20"); look()`,
  ];
  expect(await reports(member, ...steps)).toMatchObject([
    { parameters: 'new', pendingRestart: true },
    { parameters: 'newer', pendingRestart: false },
  ]);
});

test("a standby that was started with the primary's higher limit is pending, and says when a restart would help", async ({
  member,
}) => {
  const steps = [
    'write("new", max_prepared_transactions=2); pg_ctl("restart"); (data / "standby.signal").touch(); pg_ctl("restart")',
    'save("new", Max_Prepared_Transactions="0"); look(); pg_ctl("restart"); look()',
    // Its control file gets the lower value, as when it replays the primary's restart.
    '(data / "standby.signal").unlink(); write("new"); pg_ctl("restart")',
    '(data / "standby.signal").touch(); write("new", max_prepared_transactions=2); pg_ctl("restart"); look()',
    'write("new"); pg_ctl("restart"); look()',
  ];
  const all = await reports(member, ...steps);
  expect(all.map(({ pendingRestart }) => pendingRestart)).toEqual([true, true, true, false]);
  expect(all.map(({ situation }) => situation === all[0].situation)).toEqual([true, true, false, false]);
});
