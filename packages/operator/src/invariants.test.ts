import { idOf } from '@berth/plan';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MemoryCluster } from '../test/memory-cluster.ts';
import { application } from '../test/operator.ts';
import { histories } from '../test/specs.ts';
import { preview, previewParts } from './preview.ts';

const always = (check) => fc.assert(fc.asyncProperty(histories, check), { seed: 12, numRuns: 30 });

async function settled(manifests) {
  const cluster = new MemoryCluster();
  for (const manifest of manifests) expect((await cluster.settle(manifest)).failed).toBe(false);
  return cluster;
}

const HOLDS_DATA = /^PersistentVolumeClaim\/|^Secret\/.*-db(-admin)?$|^ConfigMap\/.*-db-(config|leader|sync|failover)$/;

test('no two objects of an Application have one name', () =>
  always(async ([manifest]) => {
    const ids = preview(manifest).map(idOf);
    expect(new Set(ids).size).toBe(ids.length);
  }));

test('what holds data has no owner, and all else has', () =>
  always(async (manifests) => {
    for (const [id, { metadata }] of (await settled(manifests)).objects) {
      expect(metadata.ownerReferences === undefined, id).toBe(HOLDS_DATA.test(id));
    }
  }));

test('a second pass writes nothing', () =>
  always(async ([manifest]) => {
    const cluster = new MemoryCluster();
    await cluster.reconcile(manifest);
    expect(cluster.writes).not.toEqual([]);
    await cluster.reconcile(manifest);
    expect(cluster.writes).toEqual([]);
  }));

test('a suspended Application writes nothing, whatever has changed', () =>
  always(async (manifests) => {
    const cluster = await settled(manifests.slice(1));
    cluster.objects.delete(cluster.ids[0]);
    await cluster.reconcile({ ...manifests[0], spec: { ...manifests[0].spec, suspend: true } });
    expect(cluster.writes).toEqual([]);
  }));

test('after any changes, the objects are those of the last preview, all data that there ever was, and the releases', () =>
  always(async (manifests) => {
    const isRecord = (id) => /^ConfigMap\/.*-release-\d$/.test(id);
    const ids = (await settled(manifests)).ids.filter((id) => !isRecord(id));
    // The schedule of backups waits for a member to run.
    const last = preview(manifests.at(-1))
      .map(idOf)
      .filter((id) => !/^CronJob\/.*-db-backup$/.test(id) && !isRecord(id));
    const data = manifests.flatMap((manifest) => preview(manifest).map(idOf)).filter((id) => HOLDS_DATA.test(id));
    expect(new Set(ids)).toEqual(new Set([...last, ...data]));
  }));

test("an inline object can't take the name of another, but for the connection Secret's", async () => {
  const withInline = (spec) => application('shop', { database: { spec }, externalsecret: 'https://secrets.example/a' });
  const own = preview(withInline({})).filter(({ kind }) => ['Secret', 'ConfigMap'].includes(kind));
  expect(own.length).toBeGreaterThan(10);
  own.push({ kind: 'ConfigMap', metadata: { name: 'shop-release-12' } });
  for (const { kind, metadata } of own.filter((object) => idOf(object) !== 'Secret/shop-db')) {
    const manifest = withInline({ [kind.toLowerCase()]: { metadata: { name: metadata.name } } });
    const path = `spec.database.spec.${kind.toLowerCase()}.metadata.name`;
    expect(previewParts(manifest).flatMap(({ issue }) => issue ?? [])).toEqual([
      { path, message: expect.stringContaining(metadata.name) },
    ]);
    const cluster = await settled([withInline({})]);
    expect((await cluster.reconcile(manifest)).problem).toMatchObject({
      reason: 'InvalidSpec',
      message: expect.stringContaining(path),
    });
    expect(cluster.writes).toEqual([]);
  }
});

test('every object and pod has the common labels and annotations of the last spec, and no selector has', () =>
  always(async (manifests) => {
    const { commonLabels: { team } = {}, commonAnnotations: { 'example.org/owner': owner } = {} } =
      manifests.at(-1).spec;
    const { objects } = await settled(manifests);
    for (const id of preview(manifests.at(-1))
      .map(idOf)
      .filter((each) => objects.has(each))) {
      const { metadata, spec } = objects.get(id);
      for (const { labels, annotations } of [metadata, spec?.template?.metadata ?? metadata])
        expect([labels.team, annotations['example.org/owner']], id).toEqual([team, owner]);
      expect(JSON.stringify([spec?.selector, spec?.podSelector]), id).not.toContain('team');
    }
  }));
