import { createServer } from 'node:http';
import { COMPOSITION } from '@berth/application';
import { eventually, installCrd, listen } from '@berth/testing';
import { test } from '@berth/testing/vitest';
import { expect } from 'vitest';
import { databaseApp } from '../../packages/postgres/test/database.ts';
import { bearer, query } from '../access/api.ts';
import { BerthServer } from '../fixtures/server.ts';
import { buildRelease, RELEASES } from './release.ts';

/** What today's build may write when it takes over. Patroni writes its own ConfigMaps all the time. */
const MAY_CHANGE = /^(StatefulSet|CronJob|PersistentVolumeClaim)\/|^ConfigMap\/shop-db-(config|leader|sync|failover)$/;

const runningContainers = async (ns, selector) =>
  (await ns.list('pod', `delivion.io/application=shop,delivion.io/component in (${selector})`)).map(
    ({ metadata, status }) => [metadata.uid, status.containerStatuses.map(({ containerID }) => containerID)],
  );

async function contentsOfObjects(ns) {
  const lists = await Promise.all(
    COMPOSITION.map(async (kind) =>
      (await ns.list(kind, 'delivion.io/application=shop')).map(({ metadata, data, spec }) => [
        `${kind}/${metadata.name}`,
        { uid: metadata.uid, annotations: metadata.annotations, data, spec },
      ]),
    ),
  );
  return Object.fromEntries(lists.flat().filter(([id]) => !MAY_CHANGE.test(id)));
}

test.for(Object.entries(RELEASES))(
  "today's build takes over from release %s: no pod restarts, and everything opens",
  { timeout: 1_200_000 },
  async ([, commit], { cluster, ns, onTestFinished }) => {
    const release = await buildRelease(commit);
    await cluster.kubectl('apply', '-f', release.crd);
    const source = createServer((_, response) => response.end('{"PIN": "s3cret"}'));
    const externalsecret = `http://127.0.0.1:${await listen(source)}/shop`;
    const berth = await BerthServer.launch(
      { BERTH_KUBECONFIG: cluster.kubeconfig, BERTH_NAMESPACE: ns.name },
      release.entry,
    );
    onTestFinished(async () => {
      await berth.destroy();
      source.close();
      await installCrd(cluster);
    });
    const ask = async (path, input = {}) =>
      (await query(berth, path, bearer(berth.env.BERTH_LOCAL_TOKEN), { namespace: ns.name, name: 'shop', ...input }))
        .data;
    const shop = databaseApp(ns, 'shop');
    const database = {
      clustersize: 2,
      deletionPolicy: 'Delete',
      // The API server respells both.
      resources: { requests: { cpu: '0.05', memory: '0.125Gi' } },
      backup: { schedule: '0 0 29 2 *' },
    };
    await shop.create(database, { externalsecret, minReadySeconds: undefined });
    await shop.ready();
    await shop.write('a');
    await ns.exec((await shop.status()).primary, 'psql', 'shop-db', '-c', 'CREATE EXTENSION pg_stat_statements');
    const dump = await shop.backUp();
    await shop.write('b');
    await ns.patch('application', 'shop', { spec: { displayName: 'Before' } });
    await shop.ready();
    await eventually(async () => expect(await ask('history.revisions')).toHaveLength(2));
    const [{ items: entries }, revisions] = [await ask('history.list'), await ask('history.revisions')];
    const startTimes = () =>
      Promise.all([0, 1].map((n) => shop.onMember(`shop-db-${n}`, 'SELECT pg_postmaster_start_time()')));
    await berth.stop();
    const before = { pods: await runningContainers(ns, 'app,database'), started: await startTimes() };
    const [appPods, objects] = [await runningContainers(ns, 'app'), await contentsOfObjects(ns)];
    // These two lose their owner reference, which their stamp covers.
    for (const name of ['shop-db', 'shop-db-admin']) delete objects[`Secret/${name}`].annotations['delivion.io/stamp'];
    // Its rollouts get safer defaults, which are no part of the pod template.
    delete objects['Deployment/shop'].annotations['delivion.io/stamp'];
    const { strategy: _, progressDeadlineSeconds: __, ...kept } = objects['Deployment/shop'].spec;
    objects['Deployment/shop'].spec = kept;
    // The budget gets further rules, and keeps those that it had.
    delete objects['PodDisruptionBudget/shop-db'].annotations['delivion.io/stamp'];

    await installCrd(cluster);
    await berth.start();
    await eventually(async () => (await shop.status()).updatePending === true);
    await ns.patch('application', 'shop', { spec: { displayName: 'After' } });
    await shop.ready();
    expect((await ns.condition('application', 'shop', 'DatabaseReady')).message).toContain(
      'delivion.io/update-database',
    );
    expect(await contentsOfObjects(ns)).toMatchObject(objects);
    expect((await ns.get('application', 'shop')).status.release).toMatchObject({ current: 1, lastGood: 1 });
    await eventually(async () => (await ns.get('pdb', 'shop-db')).status.disruptionsAllowed === 1);
    expect((await ns.get('pvc', 'data-shop-db-0')).metadata.ownerReferences).toBeUndefined();
    expect(await shop.notes()).toEqual(['a', 'b']);
    expect(await shop.shell('echo "$PIN"')).toBe('s3cret');
    for (const [path, stored, now] of [
      ['entries', entries, (await ask('history.list')).items],
      ['revisions', revisions, await ask('history.revisions')],
    ]) {
      expect(now, path).toEqual(expect.arrayContaining(stored.map((each) => expect.objectContaining(each))));
    }

    // Berth works with the members as they are.
    await shop.edit({ parameters: { work_mem: '9MB' } });
    await shop.ready();
    expect(await shop.query('SHOW work_mem')).toBe('9MB');
    expect([await shop.backUp(), dump]).toEqual((await shop.status()).backups.available);
    const copy = databaseApp(ns, 'copy');
    await copy.create({ restoreFrom: { application: 'shop', backup: dump } });
    await copy.ready();
    expect(await copy.notes()).toEqual(['a']);
    expect({ pods: await runningContainers(ns, 'app,database'), started: await startTimes() }).toEqual(before);

    const members = await shop.memberUids();
    await shop.act('update-database', 'now');
    await eventually(async () => (await shop.memberUids()).every((uid) => !members.includes(uid)), {
      timeout: 240_000,
    });
    await eventually(async () => (await shop.status()).updatePending === undefined);
    await shop.ready();
    expect(await shop.notes()).toEqual(['a', 'b']);
    expect(await runningContainers(ns, 'app')).toEqual(appPods);
  },
);
