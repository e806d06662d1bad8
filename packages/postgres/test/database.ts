import { test as base } from '../../operator/test/operator.ts';
import { databaseApp } from './database-app.ts';

export { databaseApp, PSQL_TEMPLATE } from './database-app.ts';

/** Options of an operator that gives new databases Spilo, whose Patroni runs unpatched. */
export const ON_SPILO = { postgresImage: undefined };

export const test = base.extend({
  shop: async ({ ns }, use) => {
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    await ns.patch('namespace', ns.name, { metadata: { labels } });
    await use(databaseApp(ns, 'shop'));
  },
});
