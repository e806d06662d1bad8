import { createAccount, EDITOR, TestNamespace } from '@berth/testing';
import { test } from '@berth/testing/vitest';
import { expect, onTestFinished } from 'vitest';
import { manifest, startApi } from '../test/harness.ts';

const pod = (container, metadata?) => ({
  template: { metadata, spec: { containers: [{ name: 'web', image: 'nginx:1.27', ...container }] } },
});
const site = { ...pod({ ports: [{ containerPort: 80 }] }), healthCheck: true, ingress: { host: 'shop.test' } };

test('the review says that a host is taken, and by whom only to those who may know', async ({ cluster, ns }) => {
  const other = await TestNamespace.create(cluster);
  onTestFinished(() => other.destroy());
  const { admin, as } = await startApi(ns, other);
  await other.create(manifest(other, 'payroll', site));
  await other.condition('application', 'payroll', 'Ready');

  const draft = manifest(ns, 'shop', site);
  expect((await admin.application.review({ draft })).warnings).toEqual([
    expect.stringContaining(`The Application payroll in ${other.name} has the host shop.test.`),
  ]);
  const review = await as(await createAccount(ns, EDITOR)).application.review({ draft });
  expect(review.warnings).toEqual([expect.stringContaining('Another Application has the host shop.test.')]);
  expect(JSON.stringify(review)).not.toMatch(/payroll|published|Ingress/);
});

test("the review warns of the live site's Service and Ingress, which would lead to the new pods", async ({ ns }) => {
  const { admin } = await startApi(ns);
  const service = (name, selector) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name },
    spec: { selector, ports: [{ port: 80 }] },
  });
  await ns.create(service('old', { app: 'shop' }));
  await ns.create(service('web-only', { app: 'shop', 'delivion.io/component': 'app' }));
  const rules = [{ host: 'shop.test' }];
  await ns.create({ apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: { name: 'old' }, spec: { rules } });

  const labelled = { ...site, ...pod({ ports: [{ containerPort: 80 }] }, { labels: { app: 'shop' } }) };
  const warnings = async (spec) => (await admin.application.review({ draft: manifest(ns, 'shop', spec) })).warnings;
  const ofIngress = expect.stringContaining('The Ingress old serves shop.test too');
  expect(await warnings(labelled)).toEqual([ofIngress]);
  expect(await warnings({ ...labelled, processes: { worker: {} } })).toEqual([
    ofIngress,
    expect.stringContaining('The Service old also selects'),
  ]);
});

test("the review names a missing Secret, ConfigMap or key, within the user's rights", async ({ ns }) => {
  const { admin, as } = await startApi(ns);
  await ns.create({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'mail' }, stringData: { user: 'ann' } });
  const from = (name, key) => ({ name: key, valueFrom: { secretKeyRef: { name, key } } });
  const container = {
    env: [from('mail', 'user'), from('mail', 'password'), from('stripe', 'key'), from('shop-db', 'PGHOST')],
    envFrom: [{ configMapRef: { name: 'settings' } }, { secretRef: { name: 'extras', optional: true } }],
  };
  const draft = manifest(ns, 'shop', { ...pod(container), database: true });
  expect((await admin.application.review({ draft })).warnings).toEqual([
    expect.stringContaining('The Secret mail has no key password.'),
    expect.stringContaining('There is no Secret stripe in'),
    expect.stringContaining('There is no ConfigMap settings in'),
  ]);
  const author = await createAccount(ns, [{ apiGroups: ['delivion.io'], resources: ['applications'], verbs: ['*'] }]);
  expect((await as(author).application.review({ draft })).warnings).toEqual([]);
});
