import { COMPOSITION, DEFAULT_POSTGRES_IMAGE } from '@berth/application';
import { installCrd } from '@berth/testing';
import { expect } from 'vitest';
import { bearer, query } from '../access/api.ts';
import { BerthServer } from '../fixtures/server.ts';
import { buildRelease } from './release.ts';

/** What today's build may write when it takes over. Patroni writes its own ConfigMaps all the time. */
const MAY_CHANGE = /^(StatefulSet|CronJob|PersistentVolumeClaim)\/|^ConfigMap\/shop-db-(config|leader|sync|failover)$/;

/** Berth's Postgres image with pgBackRest 2.55.1, as release 0.2 had it. */
const EARLIER_IMAGE = 'localhost/berth-postgres:17-0.2';

/** The Docker-less node holds it from its start. */
async function loadEarlierImage(cluster) {
  if (cluster.flavor !== 'kind') return;
  const steps = `FROM ${DEFAULT_POSTGRES_IMAGE}
    USER 0
    RUN apt-get update && apt-get install --yes --allow-downgrades --no-install-recommends pgbackrest/trixie
    USER 101:103`;
  await cluster.run('docker', ['build', '--tag', EARLIER_IMAGE, '-'], steps);
  await cluster.load({ source: EARLIER_IMAGE });
}

export const runningContainers = async (ns, components) =>
  (await ns.list('pod', `delivion.io/application=shop,delivion.io/component in (${components})`)).map(
    ({ metadata, status }) => [metadata.uid, status.containerStatuses.map(({ containerID }) => containerID)],
  );

export async function contentsOfObjects(ns) {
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

/** A Postgres that restarts within its container shows only in its start time. */
export const whatRuns = async (ns, shop) => ({
  pods: await runningContainers(ns, 'app,process,pooler,database'),
  started: await Promise.all([0, 1].map((n) => shop.onMember(`shop-db-${n}`, 'SELECT pg_postmaster_start_time()'))),
});

/** Runs a release with its own CRD, for the test's namespace. `ask` queries about the Application `shop`. */
export async function startRelease(commit, { cluster, ns, onTestFinished }) {
  const release = await buildRelease(commit);
  await cluster.kubectl('apply', '-f', release.crd);
  await loadEarlierImage(cluster);
  const env = { BERTH_KUBECONFIG: cluster.kubeconfig, BERTH_NAMESPACE: ns.name, BERTH_POSTGRES_IMAGE: EARLIER_IMAGE };
  const berth = await BerthServer.launch(env, release.entry);
  onTestFinished(() => berth.destroy().then(() => installCrd(cluster)));
  berth.env.BERTH_POSTGRES_IMAGE = DEFAULT_POSTGRES_IMAGE;
  const ask = async (path) =>
    (await query(berth, path, bearer(berth.env.BERTH_LOCAL_TOKEN), { namespace: ns.name, name: 'shop' })).data;
  const history = async () => [...(await ask('history.list')).items, ...(await ask('history.revisions'))];
  return { berth, ask, history };
}

export const expectAllOf = (stored, now) =>
  expect(now).toEqual(expect.arrayContaining(stored.map((each) => expect.objectContaining(each))));
