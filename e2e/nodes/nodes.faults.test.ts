import { createLogger, Informer, KubeClient, kinds } from '@berth/kube';
import { eventually, installCrd, startCluster, TestNamespace } from '@berth/testing';
import { expect, onTestFinished, test } from 'vitest';
import { TestOperator } from '../../packages/operator/test/operator.ts';
import { drain, healthyMembers, memberPods, nodeOf, primaryEndpoints, SHOP, successorOf } from './members.ts';
import { startRowWriter } from './row-writer.ts';

/** Every switchover that Patroni is asked for, and every new holder of its leader lock, in order. */
async function watchPatroni(ns) {
  const client = KubeClient.load({ kubeconfig: ns.cluster.kubeconfig });
  const informer = new Informer({ client, kind: kinds.configMap, namespaces: [ns.name], log: createLogger('error') });
  await informer.start();
  onTestFinished(() => informer.stop());
  const events = new Set();
  informer.subscribe(({ before, after }) => {
    const { leader, member } = after?.metadata.annotations ?? {};
    if (!leader || leader === before?.metadata.annotations?.leader) return;
    if (after.metadata.name === 'shop-db-failover') events.add(`${leader} hands over to ${member}`);
    if (after.metadata.name === 'shop-db-leader') events.add(`${leader} leads`);
  });
  return events;
}

test("with Berth away, a database gets through two drains in a row and a node's death", {
  timeout: 900_000,
}, async () => {
  const cluster = await startCluster({ nodes: 3 });
  onTestFinished(() => cluster.stop());
  await installCrd(cluster);
  const ns = await TestNamespace.create(cluster);
  const operator = new TestOperator({ kubeconfig: cluster.kubeconfig, namespaces: [ns.name] });
  await operator.start();
  onTestFinished(() => operator.stop());
  await ns.create(SHOP);
  await ns.condition('application', 'shop', 'Ready', { reason: 'Ready' }, { timeout: 300_000 });
  await operator.stop();
  const nodes = (await memberPods(ns)).map(({ spec }) => spec.nodeName);
  expect(new Set(nodes), 'the members spread').toEqual(new Set(await cluster.workers()));

  const writer = await startRowWriter(ns);
  onTestFinished(() => writer.stop());
  const { primary: first, synchronous: second } = await healthyMembers(ns);
  const events = await watchPatroni(ns);
  await writer.nextRow();

  // No standby can follow the next primary, so the time without a synchronous one lasts until the test ends it.
  const allowStandbys = (on, until) => ns.exec(on, 'psql', '-c', `ALTER ROLE replicator VALID UNTIL '${until}'`);
  await allowStandbys(first, '2000-01-01');
  await drain(ns, await nodeOf(ns, first));
  await eventually(() => expect([...events]).toEqual([`${first} hands over to ${second}`, `${second} leads`]));
  await writer.nextRow();

  await ns.condition('pod', first, 'Ready');
  await eventually(async () => (await ns.get('statefulset', 'shop-db')).status.readyReplicas === 3);
  const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: second } };
  const path = `${await ns.api.path('pod', ns.name, second)}/eviction?dryRun=All`;
  await expect(ns.api.request('POST', path, eviction)).rejects.toThrow('disruption budget');

  events.clear();
  const node = await nodeOf(ns, second);
  await Promise.all([drain(ns, node), allowStandbys(second, 'infinity')]);
  const third = await successorOf(ns, second);
  await eventually(() => expect([...events]).toEqual([`${second} hands over to ${third}`, `${third} leads`]));
  const { synchronous: fourth } = await healthyMembers(ns);
  await writer.nextRow();

  const boot = await cluster.killNode(await nodeOf(ns, third));
  expect(await successorOf(ns, third)).toBe(fourth);
  // Left to Kubernetes, the dead pod would stay among them for minutes, and count as ready for the first 50 seconds.
  await eventually(async () => expect(await primaryEndpoints(ns)).toEqual([fourth]));
  await writer.nextRow();

  await boot();
  expect((await healthyMembers(ns)).primary).toBe(fourth);
  expect(await writer.lostRows()).toEqual([]);
});
