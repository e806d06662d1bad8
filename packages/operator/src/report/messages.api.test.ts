import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { test } from '../../test/external-secret.ts';
import { application } from '../../test/operator.ts';

const recorded = (operator, fields) =>
  eventually(() => expect(operator.entries).toContainEqual(expect.objectContaining(fields)));

async function createShop(ns, operator) {
  await ns.create(application('shop', { replicas: 0 }));
  await ns.condition('application', 'shop', 'Ready');
  await operator.settled(ns);
}

const edit = (ns, spec) => ns.patch('application', 'shop', { spec });
const LOSS = "Deployment shop was deleted, and Berth created it again. Kubernetes doesn't say who deleted it.";

test('a deleted child is recorded as deleted, also when Berth was down or suspended', async ({ ns, operator }) => {
  await createShop(ns, operator);
  await ns.delete('deployment', 'shop');
  await recorded(operator, { trigger: 'drift', message: LOSS, late: undefined });

  await ns.condition('application', 'shop', 'Ready');
  await operator.settled(ns);
  await operator.stop();
  await ns.delete('deployment', 'shop');
  await operator.start();
  await recorded(operator, { trigger: 'drift', message: LOSS, late: true });
  await operator.settled(ns);

  await edit(ns, { suspend: true });
  await recorded(operator, { message: 'Suspended: nothing was changed.' });
  await ns.delete('deployment', 'shop');
  await eventually(async () => (await ns.get('application', 'shop')).status.deployment === undefined);
  await edit(ns, { suspend: null });
  await recorded(operator, { trigger: 'spec', message: `Resumed. ${LOSS}` });
});

test('a request is recorded with what came of it', async ({ ns, operator }) => {
  await createShop(ns, operator);
  const ask = (annotation) => ns.kubectl('annotate', '--overwrite', 'application/shop', `delivion.io/${annotation}`);
  await ask('restart=1');
  await recorded(operator, { trigger: 'action', actor: 'kubectl-annotate', message: 'Restarted Deployment shop.' });
  await ask('backup=1');
  await recorded(operator, {
    trigger: 'action',
    message: 'A backup was requested. delivion.io/backup was refused: Berth runs no database for shop.',
  });

  await edit(ns, { suspend: true });
  await recorded(operator, { generation: 2 });
  await ask('restart=2');
  await recorded(operator, { message: 'A restart was requested. Suspended: nothing was changed.' });
  await edit(ns, { suspend: null });
  await recorded(operator, { message: 'Resumed. Restarted Deployment shop.' });
});

test("a source's recovery is recorded, even when its values are the same", async ({ shop, source, operator }) => {
  await shop.create();
  await shop.ready();
  source.respond = (response) => response.writeHead(500).end();
  await shop.refresh();
  const { reason } = (await shop.status()).externalsecret.failure;
  await recorded(operator, { outcome: 'failed' });
  source.respond = undefined;
  await shop.refresh();
  await recorded(operator, { message: expect.stringContaining(`Recovered from ${reason}`) });
  await operator.idle();
  expect(operator.entries.at(-1).outcome).toBe('changed');
});
