import { test as base } from './database.ts';
import { recoverableApp } from './recoverable-app.ts';

export { recoverableApp, setOutage } from './recoverable-app.ts';

export const test = base.extend({
  shop: async ({ ns }, use) => {
    await ns.patch('namespace', ns.name, {
      metadata: { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
    });
    await use(recoverableApp(ns, 'shop'));
  },
  s3: async ({ cluster, ns }, use) => use(await cluster.startObjectStore(ns.name)),
});
