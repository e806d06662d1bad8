import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { test } from '../../test/external-secret.ts';

const inPod = (ns, script) => ns.exec('deployment/shop', 'sh', '-c', script);

test('pods wait for the first value, get it as variables and files, and follow a rotation or are said not to', async ({
  ns,
  shop,
  source,
}) => {
  source.respond = (response) => response.writeHead(503).end();
  await shop.create({}, { replicas: 1 }, { env: [{ name: 'MINE', value: 'own' }] });
  expect((await shop.failing('FetchFailed')).message).toContain('New pods wait');
  expect(await shop.rollouts()).toBe(0);

  source.body = '{"ID":9007199254740993,"PEM":"a\\nzwölf\\n","MINE":"theirs"}';
  source.respond = undefined;
  await shop.ready();
  expect(await inPod(ns, 'echo "$ID $MINE $PEM|$(cat /external-secret/ID)"')).toBe(
    '9007199254740993 own a\nzwölf\n|9007199254740993',
  );

  source.body = 'ID: 0071';
  await shop.refresh();
  await eventually(async () => expect(await inPod(ns, 'echo "$ID ${PEM-gone}"')).toBe('0071 gone'));
  expect(await shop.rollouts()).toBe(2);

  await shop.ready();
  await ns.patch('application', 'shop', [
    { op: 'add', path: '/spec/template/spec/containers/0/command', value: ['none'] },
  ]);
  await ns.condition('application', 'shop', 'Released', { reason: 'ReleaseFailed' });
  source.body = 'ID: 3';
  await shop.refresh();
  await ns.condition('application', 'shop', 'Degraded', { reason: 'StaleSecrets' });
});

test("values that can't be variables arrive as files, and the pods start", async ({ ns, shop, source }) => {
  source.body = JSON.stringify({ OK: 'yes', NUL: 'a\0b', BIG: 'x'.repeat(200_000), '1st.key-x': 'odd' });
  await shop.create({ target: 'ConfigMap' }, { replicas: 1 });
  await shop.ready();
  const script = 'cd /external-secret; echo $OK ${NUL-none} ${BIG-none} $(wc -c <NUL) $(wc -c <BIG) $(cat 1st.key-x)';
  expect(await inPod(ns, script)).toBe('yes none none 3 200000 odd');
  expect((await ns.condition('application', 'shop', 'ExternalSecretReady')).message).toContain('variables: BIG, NUL');

  source.body = 'OK: yes';
  await shop.refresh();
  expect(await shop.objects()).not.toContain('ConfigMap/shop-externalsecret-env');
});
