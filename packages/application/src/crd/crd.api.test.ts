import { readFileSync } from 'node:fs';
import { eventually } from '@berth/testing';
import { test } from '@berth/testing/vitest';
import { expect } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { specSchema } from '../index.ts';

const container = { name: 'web', image: 'nginx' };
const manifest = (spec, name = 'shop') => ({
  apiVersion: 'delivion.io/alpha1',
  kind: 'Application',
  metadata: { name },
  spec: { template: { spec: { containers: [container] } }, ...spec },
});

const MISTAKES = [
  [{ replicas: 'three' }, 'spec.replicas'],
  [{ replica: 3 }, 'replica'],
  [{ database: 'yes' }, 'spec.database'],
  [{ database: { enabel: true } }, 'spec.database.enabel'],
  [{ database: { spec: { clustersiz: 3 } } }, 'spec.database.spec.clustersiz'],
  [{ database: { spec: { disksize: 'ten' } } }, 'spec.database.spec.disksize'],
  [{ database: { spec: { backup: { kep: 1 } } } }, 'spec.database.spec.backup.kep'],
  [{ database: { spec: { archive: { url: 's3://bucket/../other' } } } }, 'spec.database.spec.archive.url'],
  [{ database: { spec: { archive: { url: 's3://bucket', retension: '7d' } } } }, 'archive.retension'],
  [
    { database: { spec: { restoreFrom: { application: 'a', namespace: 'prod', time: 'latest' } } } },
    'with credentials',
  ],
  [
    { database: { spec: { restoreFrom: { application: 'a', backup: 'latest', time: 'latest' } } } },
    'give backup, or time',
  ],
  [{ database: { spec: { roles: { admin: { access: 'read' } } } } }, 'Name a role'],
  [{ database: { spec: { roles: { ci: { access: 'write', createDatabse: true } } } } }, 'createDatabse'],
  [{ database: { spec: { clustersize: 2, existingSecret: { name: 'a' } } } }, 'existingSecret'],
  [{ database: { spec: { pod: { nodeSelecter: {} } } } }, 'spec.database.spec.pod.nodeSelecter'],
  [{ database: { spec: { pod: { securityContext: { runAsUsr: 1 } } } } }, 'securityContext.runAsUsr'],
  [{ database: { spec: { pod: { labels: { 'delivion.io/task': 'a' } } } } }, "Berth's own"],
  [{ commonLabels: { 'delivion.io/application': 'other' } }, "Berth's own"],
  [{ commonLabels: { team: 'two words' } }, 'spec.commonLabels.team'],
  [{ service: { loadBalancerClass: 'a' } }, 'need type: LoadBalancer'],
  [{ service: { externalTrafficPolicy: 'Local' } }, 'needs type'],
  [{ healthCheck: 'healthz' }, 'spec.healthCheck'],
  [{ healthCheck: { path: '/' } }, 'spec.healthCheck'],
  [{ release: { timeout: '0s' } }, 'spec.release.timeout'],
  [{ processes: { Web_2: {} } }, 'Name a process'],
  [{ processes: { nightly: { schedule: '@daily', replicas: 2 } } }, 'replicas 1, or 0'],
  [{ externalsecret: { path: 'a' } }, 'either url or secretRef'],
  [{ externalsecret: { secretRef: { name: 'a' }, vault: { role: 'a' } } }, 'need a url'],
  [{ dependencies: { Cache: { manifest: { apiVersion: 'a.b/v1', kind: 'Cache' } } } }, 'Name a dependency'],
  [{ externalsecret: 5 }, 'spec.externalsecret'],
  [{ externalsecret: 'ftp://secrets.example' }, 'spec.externalsecret'],
  [{ externalsecret: { url: 'https://secrets.example', intervall: '5m' } }, 'spec.externalsecret.intervall'],
  [{ externalsecret: { url: 'https://secrets.example', interval: '1s' } }, 'spec.externalsecret.interval'],
  [{ template: { spec: { containers: [{ ...container, imagee: 'a' }] } } }, 'imagee'],
] as const;

test.for([['client-side'], ['server-side', '--server-side']])(
  'a wrong type or a misspelt field is refused by name, %s',
  async ([, ...flags], { ns }) => {
    // The API server takes a moment to load a new policy.
    await eventually(() =>
      expect(ns.apply(manifest({ database: { a: 1 } }), '--dry-run=server')).rejects.toThrow('unknown field'),
    );
    for (const [spec, field] of MISTAKES)
      await expect(ns.apply(manifest(spec), ...flags), field).rejects.toThrow(field);
    for (const name of ['a.b', 'a'.repeat(64)])
      await expect(ns.apply(manifest({}, name), ...flags)).rejects.toThrow('metadata.name');
    expect(await ns.list('application')).toEqual([]);
  },
);

test.for(['0.1', '0.2'])('the manifests of release %s apply, and are stored whole', async (release, { ns }) => {
  const text = readFileSync(new URL(`../../test/manifests-${release}.yaml`, import.meta.url), 'utf8');
  await ns.apply(text);
  for (const { metadata, spec } of parseAllDocuments(text).map((document) => document.toJS())) {
    delete spec.template.metadata?.creationTimestamp;
    const stored = await ns.get('application', metadata.name);
    expect(stored.spec).toMatchObject(spec);
    expect(specSchema.safeParse(stored.spec).error).toBeUndefined();
  }
});

test('`kubectl explain` describes both forms and the template', async ({ cluster }) => {
  const explain = (path) =>
    eventually(() => cluster.kubectl('explain', `applications.spec.${path}`, '--api-version=delivion.io/alpha1'));
  expect(await explain('database.spec.clustersize')).toContain('one primary');
  expect(await explain('externalsecret')).toContain('a URL, or an object');
  expect(await explain('template.spec.containers.image')).toContain('Container image name');
});
