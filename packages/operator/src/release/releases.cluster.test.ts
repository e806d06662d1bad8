import { MASK, readReleases } from '@berth/application';
import { unpackOutput } from '@berth/inspect';
import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { PSQL_TEMPLATE, test } from '../../../postgres/test/database.ts';
import { application } from '../../test/operator.ts';

const bash = (script) => ['bash', '-c', script];

test('with no probe and no setting, pods that crash after seconds replace none, and kubectl wait fails', async ({
  ns,
}) => {
  const shop = (script) => application('shop', { replicas: 4, minReadySeconds: undefined }, { command: bash(script) });
  await ns.apply(shop('sleep infinity'));
  await ns.condition('application', 'shop', 'Ready');
  const good = (await ns.list('pod')).map(({ metadata }) => metadata.uid);

  await ns.apply(shop('sleep 2; exit 7'));
  const waited = expect(
    ns.kubectl('wait', '--for=condition=Ready', 'application/shop', '--timeout=8s'),
  ).rejects.toThrow();
  expect((await ns.condition('application', 'shop', 'Released', { reason: 'ReleaseFailed' })).message).toContain(
    'exit code 7',
  );
  await waited;
  const running = (await ns.list('pod')).flatMap(({ metadata }) => (metadata.deletionTimestamp ? [] : metadata.uid));
  expect(running).toEqual(expect.arrayContaining(good));
});

test('a retry starts new pods, so an image that is still missing fails it again', async ({ ns }) => {
  await ns.apply(application('shop', {}, { image: 'localhost/missing:1', imagePullPolicy: 'Never' }));
  await ns.condition('application', 'shop', 'Released', { reason: 'ReleaseFailed' });
  const [{ metadata }] = await ns.list('pod');
  await ns.kubectl('annotate', 'application', 'shop', 'delivion.io/retry-release=1');
  await eventually(async () => !(await ns.find('pod', metadata.name)));
  await eventually(async () =>
    expect(readReleases(await ns.list('configmap'))).toMatchObject([{ state: { retry: '1', phase: 'Failed' } }]),
  );
});

test("a command that can't start keeps the runtime's error, and the Service stays on the port that serves", async ({
  ns,
}) => {
  const shop = (containerPort, command) => application('shop', {}, { ports: [{ containerPort }], command });
  await ns.apply(shop(80));
  await ns.condition('application', 'shop', 'Ready');
  await ns.apply(shop(9000, ['no-such-program']));
  await ns.condition('application', 'shop', 'Released', { reason: 'ReleaseFailed' });
  await eventually(async () => {
    const { data } = await ns.get('secret', 'shop-kept-output');
    expect(unpackOutput(data['release-2']).start).toMatch(/no-such-program.*not found/);
  });
  expect((await ns.get('service', 'shop')).spec.ports).toMatchObject([{ targetPort: 80 }]);
});

test('a migration runs once although Berth is killed and a newer release comes, and a crashing worker takes all back', async ({
  ns,
  shop,
  operator,
}) => {
  const templateOf = (VERSION) => {
    const [container] = PSQL_TEMPLATE.spec.containers;
    return {
      spec: { ...PSQL_TEMPLATE.spec, containers: [{ ...container, env: [{ name: 'VERSION', value: VERSION }] }] },
    };
  };
  const deploy = (version) => ns.patch('application', 'shop', { spec: { template: templateOf(version) } });
  const versions = async () =>
    (await ns.list('pod', 'delivion.io/component in (app,process)')).flatMap(({ metadata, spec }) =>
      metadata.deletionTimestamp ? [] : spec.containers[0].env[0].value,
    );
  const migrate = `set -e; [[ $VERSION != refused ]] || { echo "no such column in $DATABASE_URL, as $PGPASSWORD"; exit 4; }
    [[ $VERSION != blocked ]] || exec psql -c 'ALTER TABLE go ADD late int'
    psql -c 'CREATE TABLE IF NOT EXISTS runs (id serial, version text)' -c "INSERT INTO runs (version) VALUES ('$VERSION')"
    while [[ $VERSION == slow ]] && ! psql -c 'TABLE go'; do sleep 0.2; done`;
  const kept = (name) => eventually(async () => unpackOutput((await ns.get('secret', 'shop-kept-output')).data[name]));
  await shop.create(
    {},
    {
      template: templateOf('first'),
      release: { command: bash(migrate), rollback: true, watch: '0s' },
      // containerd drops what it hasn't read yet when a container ends.
      processes: {
        worker: { command: bash('[[ $VERSION != bad ]] && sleep infinity; echo NameError; seq 9999; sleep 1; exit 1') },
      },
    },
  );
  await shop.ready();

  await deploy('slow');
  await eventually(async () => (await shop.sql('TABLE runs')).includes('slow'));
  await operator.stop();
  await deploy('next');
  await operator.start();
  await ns.condition('application', 'shop', 'Released', { reason: 'WaitingToRelease' });
  expect(await versions()).toEqual(['first', 'first']);
  await shop.sql('CREATE TABLE go ()');
  await shop.ready();

  await deploy('refused');
  await ns.condition('application', 'shop', 'Ready', { reason: 'ReleaseFailed' });
  expect(await ns.kubectl('logs', 'job/shop-release-4')).toContain('no such column');
  const { PGPASSWORD } = await ns.secret('shop-db');
  expect(JSON.stringify([(await ns.get('application', 'shop')).status, operator.said])).not.toContain(PGPASSWORD);
  const { start } = await kept('release-4');
  expect([start.startsWith('no such column'), start.includes(PGPASSWORD), start.endsWith(`as ${MASK}\n`)]).toEqual([
    true,
    false,
    true,
  ]);

  await ns.patch('application', 'shop', { spec: { minReadySeconds: 10, template: templateOf('bad') } });
  await ns.condition('application', 'shop', 'Ready', { reason: 'RolledBack' });
  await eventually(async () => expect(await versions()).toEqual(['next', 'next']));
  expect(await kept('release-5')).toMatchObject({
    process: 'worker',
    start: expect.stringMatching(/^NameError\n1\n/),
    end: expect.stringMatching(/\n9999\n$/),
  });
  expect(await shop.query("SELECT string_agg(version, ' ' ORDER BY id) FROM runs")).toBe('first slow next bad');
  const phases = readReleases(await ns.list('configmap')).map(({ state }) => state.phase);
  expect(phases).toEqual(['RolledBack', 'Failed', 'Succeeded', 'Superseded', 'Succeeded']);
  await eventually(async () =>
    expect(await shop.warnings()).toEqual(expect.arrayContaining(['ReleaseFailed', 'RolledBack'])),
  );

  // A statement that waits for a lock reads nothing from its client, and so would not notice that it has gone.
  const sessions = (pattern) => shop.query(`SELECT pid FROM pg_stat_activity WHERE query LIKE '${pattern}%'`);
  await shop.shell("psql -c 'LOCK go; SELECT pg_sleep(300)' >/dev/null 2>&1 &");
  const holder = await eventually(() => sessions('LOCK go'));
  await deploy('blocked');
  await eventually(async () =>
    expect((await ns.condition('application', 'shop', 'Released', {})).message).toContain(
      `for a lock that session ${holder}, of the pod shop-`,
    ),
  );
  await shop.act('cancel-release', '1');
  await ns.condition('application', 'shop', 'Ready', { reason: 'ReleaseCancelled' });
  await eventually(async () => expect(await sessions('ALTER TABLE')).toBe(''));
  expect(await sessions('LOCK go')).toBe(holder);
});
