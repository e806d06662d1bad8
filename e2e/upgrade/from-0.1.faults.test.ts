import { createServer } from 'node:http';
import { names } from '@berth/application';
import { eventually, installCrd, listen } from '@berth/testing';
import { test } from '@berth/testing/vitest';
import { expect } from 'vitest';
import { recoverableApp } from '../../packages/postgres/test/recoverable-app.ts';
import { RELEASES } from './release.ts';
import { contentsOfObjects, expectAllOf, runningContainers, startRelease, whatRuns } from './takeover.ts';

test("today's build takes over from release 0.1: no pod restarts, and everything opens", {
  timeout: 1_200_000,
}, async ({ cluster, ns, onTestFinished }) => {
  const { berth, ask, history } = await startRelease(RELEASES['0.1'], { cluster, ns, onTestFinished });
  const source = createServer((_, response) => response.end('{"PIN": "s3cret"}'));
  const externalsecret = `http://127.0.0.1:${await listen(source)}/shop`;
  onTestFinished(() => void source.close());
  const [shop, blog] = ['shop', 'blog'].map((name) => recoverableApp(ns, name));
  const database = {
    clustersize: 2,
    deletionPolicy: 'Delete',
    // The API server respells both.
    resources: { requests: { cpu: '0.05', memory: '0.125Gi' } },
    backup: { schedule: '0 0 29 2 *' },
  };
  await shop.create(database, { externalsecret, minReadySeconds: undefined });
  await blog.create();
  const [dump, blogDump] = await Promise.all(
    Object.entries({ shop, blog }).map(async ([name, app]) => {
      await app.ready();
      await app.write('a');
      await ns.exec((await app.status()).primary, 'psql', `${name}-db`, '-c', 'CREATE EXTENSION pg_stat_statements');
      const made = await app.backUp();
      await app.write('b');
      return made;
    }),
  );
  await ns.patch('application', 'shop', { spec: { displayName: 'Before' } });
  await shop.ready();
  await eventually(async () => expect(await ask('history.revisions')).toHaveLength(2));
  const stored = await history();
  await berth.stop();
  const before = await whatRuns(ns, shop);
  const [appPods, objects] = [await runningContainers(ns, 'app'), await contentsOfObjects(ns)];
  // These two lose their owner reference, which their stamp covers.
  for (const name of ['shop-db', 'shop-db-admin']) delete objects[`Secret/${name}`].annotations['delivion.io/stamp'];
  // The key Secret keeps its key, and gets the state that only the status had.
  delete objects[`Secret/${names('shop').externalSecretKey}`].annotations['delivion.io/stamp'];
  // Its rollouts get safer defaults, which are no part of the pod template.
  delete objects['Deployment/shop'].annotations['delivion.io/stamp'];
  const { strategy: _, progressDeadlineSeconds: __, ...kept } = objects['Deployment/shop'].spec;
  objects['Deployment/shop'].spec = kept;
  // The budget gets further rules, and keeps those that it had.
  delete objects['PodDisruptionBudget/shop-db'].annotations['delivion.io/stamp'];
  // Postgres's port was open to everyone. It closes to other namespaces, and the rest of the policy stays.
  const policy = objects['NetworkPolicy/shop-db'];
  expect(policy.spec.ingress[0]).toEqual({ ports: [{ port: 5432, protocol: 'TCP' }] });
  policy.spec.ingress[0].from = [{ podSelector: {} }];
  delete policy.annotations['delivion.io/stamp'];

  await installCrd(cluster);
  await berth.start();
  await eventually(async () => (await shop.status()).updatePending === true);
  await ns.patch('application', 'shop', { spec: { displayName: 'After' } });
  await shop.ready();
  expect((await ns.condition('application', 'shop', 'DatabaseReady')).message).toContain('delivion.io/update-database');
  expect(await contentsOfObjects(ns)).toMatchObject(objects);
  expect((await ns.get('networkpolicy', 'shop-db')).spec).toEqual(policy.spec);
  expect((await ns.get('application', 'shop')).status.release).toMatchObject({ current: 1, phase: 'Succeeded' });
  await eventually(async () => (await ns.get('pdb', 'shop-db')).status.disruptionsAllowed === 1);
  expect((await ns.get('pvc', 'data-shop-db-0')).metadata.ownerReferences).toBeUndefined();
  expect(await shop.notes()).toEqual(['a', 'b']);
  expect(await shop.shell('echo "$PIN"')).toBe('s3cret');
  expectAllOf(stored, await history());

  // Berth works with the members as they are.
  await shop.edit({ parameters: { work_mem: '9MB' } });
  await shop.ready();
  expect(await shop.query('SHOW work_mem')).toBe('9MB');
  expect([await shop.backUp(), dump]).toEqual((await shop.status()).backups.available);
  const copy = recoverableApp(ns, 'copy');
  await copy.create({ restoreFrom: { application: 'shop', backup: dump } });
  await copy.ready();
  expect(await copy.notes()).toEqual(['a']);
  expect(await whatRuns(ns, shop)).toEqual(before);

  const members = await shop.memberUids();
  await shop.act('update-database', 'now');
  // A restore in place replaces such members too.
  await ns.patch('application', 'blog', { spec: { minReadySeconds: 0 } });
  const restore = await blog.restore(blogDump);
  expect(restore).toEqual(expect.objectContaining({ phase: 'Succeeded' }));
  await blog.ready();
  expect(await blog.notes()).toEqual(['a']);
  expect(await blog.restore(restore.undo)).toEqual(expect.objectContaining({ phase: 'Succeeded' }));
  await blog.ready();
  expect(await blog.notes()).toEqual(['a', 'b']);
  await eventually(async () => (await shop.memberUids()).every((uid) => !members.includes(uid)), {
    timeout: 240_000,
  });
  await eventually(async () => (await shop.status()).updatePending === undefined);
  await shop.ready();
  expect(await shop.notes()).toEqual(['a', 'b']);
  // What ran at the takeover is good once it has lasted a watch.
  await eventually(async () => (await ns.get('application', 'shop')).status.release.lastGood === 1);
  expect(await runningContainers(ns, 'app')).toEqual(appPods);
});
