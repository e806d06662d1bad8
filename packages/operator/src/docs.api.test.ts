import { configSecretName } from '@berth/application';
import { eventually } from '@berth/testing';
import { expect, onTestFinished } from 'vitest';
import { docManifests } from '../test/doc-manifests.ts';
import { serveDocument } from '../test/external-secret.ts';
import { test } from '../test/operator.ts';

test('kubectl takes every manifest in the docs, and the API server takes what Berth makes of each', async ({
  ns,
  operator,
}) => {
  const source = await serveDocument();
  onTestFinished(source.close);
  const local = (value) =>
    JSON.parse(JSON.stringify(value).replaceAll(/https:\/\/[^/"]+/g, new URL(source.url).origin));
  // Their images and stores are made up.
  await ns.create({
    apiVersion: 'v1',
    kind: 'ResourceQuota',
    metadata: { name: 'no-pods' },
    spec: { hard: { pods: 0 } },
  });
  const manifests = docManifests.map(({ manifest: { spec, ...rest } }, index) => ({
    ...rest,
    metadata: { name: `doc-${index}` },
    spec: spec?.externalsecret ? { ...spec, externalsecret: local(spec.externalsecret) } : spec,
  }));
  expect(manifests.length).toBeGreaterThan(20);
  // A first release waits for its variables.
  const variables = manifests.flatMap(({ metadata, spec }) =>
    spec?.config ? { apiVersion: 'v1', kind: 'Secret', metadata: { name: configSecretName(metadata.name, spec) } } : [],
  );
  await ns.apply([...variables, ...manifests]);

  for (const [index, { kind, metadata }] of manifests.entries()) {
    if (kind !== 'Application') continue;
    const { status } = await eventually(async () => {
      const stored = await ns.get('application', metadata.name);
      return stored.status?.observedGeneration === 1 && stored;
    });
    const refusals = status.conditions.filter(({ reason }) =>
      ['InvalidSpec', 'Refused', 'NameConflict'].includes(reason),
    );
    expect(refusals, docManifests[index].page).toEqual([]);
    expect(status.inventory, docManifests[index].page).toContain(`ConfigMap/${metadata.name}-release-1`);
  }
  expect(operator.logs.join('')).not.toContain('could not finish');
});
