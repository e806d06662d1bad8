import { KubeClient } from '@berth/kube';
import { eventually, selfSignedCertificate, TestNamespace } from '@berth/testing';
import { expect } from 'vitest';
import { serveDocument, test } from '../../test/external-secret.ts';
import { application } from '../../test/operator.ts';
import { CONCURRENCY } from '../operator.ts';
import { testSource } from './load.ts';

const FIRST = { PIN: 'hunter2', OLD: 'x' };
const secret = (name, stringData) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData });

const FAULTS = {
  'answered 500': (response) => response.writeHead(500).end('hunter2'),
  'cut off': (response, request) => response.write('PIN: hun', () => request.socket.destroy()),
  'empty document': (response) => response.end(),
  'sign-in page': (response) => response.end('<html>hunter2</html>'),
  'key tls/key': (response) => response.end('{"tls/key":"hunter2"}'),
  'line 1, column 18': (response) => response.end('{"PIN":"hunter2" oops}'),
  'within 0.2 s': () => undefined,
};

test('every failure keeps the last good value, names its cause and leaks nothing', async ({
  ns,
  shop,
  source,
  operator,
  limitFetches,
}) => {
  await shop.create();
  await shop.ready();
  const seen = [];
  for (const [cause, respond] of Object.entries(FAULTS)) {
    source.respond = respond;
    if (cause === 'within 0.2 s') limitFetches(200);
    await shop.refresh();
    const status = await shop.status();
    seen.push(status);
    expect(status.conditions.find(({ type }) => type === 'ExternalSecretReady')).toMatchObject({
      status: 'False',
      message: expect.stringMatching(`${cause}.*since ${seen[0].externalsecret.failure.since}.*last good value`),
    });
    expect(await shop.values()).toEqual(FIRST);
  }
  expect(await shop.rollouts()).toBe(1);

  await shop.edit({ template: { metadata: { labels: { edited: 'while-failing' } } } });
  await eventually(async () => expect(await shop.rollouts()).toBe(2));
  source.respond = undefined;
  limitFetches();
  await shop.refresh();
  await shop.ready();
  expect(await shop.rollouts()).toBe(2);
  expect(JSON.stringify([seen, await ns.list('event')]) + operator.said).not.toMatch(/hunter2|-token/);
});

test('a fetch that fails, or works again with the same value, is no rotation', async ({ shop, source, operator }) => {
  await shop.create({ interval: '5s' });
  await shop.ready();
  await operator.idle();
  operator.entries.length = 0;
  source.respond = FAULTS['answered 500'];
  await shop.failing('FetchFailed');
  source.respond = undefined;
  await shop.ready();
  const triggers = operator.entries.map(({ trigger }) => trigger);
  expect(triggers).toContain('problem');
  expect(triggers).not.toContain('rotation');
});

test('retries back off, and a lasting failure writes nothing more, also after a restart', async ({
  shop,
  source,
  operator,
}) => {
  source.respond = FAULTS['answered 500'];
  await shop.create({ interval: '5s' });
  await shop.failing('FetchFailed');
  await eventually(() => operator.fetches.length >= 3);
  const [, second, third] = source.requests.map(({ at }) => at);
  expect(third - second).toBeGreaterThanOrEqual(2900);

  await shop.rollouts();
  operator.writes.length = 0;
  await operator.restart();
  const before = operator.fetches.length;
  await eventually(() => operator.fetches.length > before);
  await operator.idle();
  expect(operator.writes).toEqual([]);
});

test('a hundred hanging URLs hold up no other Application on the same host', async ({ ns, shop, source }) => {
  const hanging = new Set();
  let hangingAtFetch;
  source.respond = (response, { url }) => {
    if (url.endsWith('hang')) return hanging.add(response.on('close', () => hanging.delete(response)));
    hangingAtFetch = hanging.size;
    response.end('PIN: quick');
  };
  const slow = { replicas: 0, externalsecret: `${source.url}&hang` };
  await Promise.all(
    Array.from({ length: CONCURRENCY + 36 }, (_, index) => ns.create(application(`slow-${index}`, slow))),
  );
  await eventually(() => source.requests.length >= CONCURRENCY + 36);
  await shop.create();
  await shop.ready();
  expect(await shop.values()).toEqual({ PIN: 'quick' });
  // More than there are workers, so it can't have waited for one of them to end.
  expect(hangingAtFetch).toBeGreaterThan(CONCURRENCY);
});

test('a loopback source is refused unless it is listed', async ({ shop, source, operator }) => {
  operator.options.allowSources = [];
  await operator.restart();
  await shop.create();
  expect((await shop.failing('AddressRefused')).message).toContain('--allow-sources');
  expect(source.requests).toEqual([]);
});

test("the token and the authority come from the Application's namespace, and are followed", async ({
  cluster,
  ns,
  shop,
  operator,
  onTestFinished,
}) => {
  const tls = await selfSignedCertificate('127.0.0.1');
  const vault = await serveDocument(tls);
  const other = await TestNamespace.create(cluster);
  onTestFinished(() => Promise.all([vault.close(), other.destroy()]));
  vault.respond = (response, { headers }) =>
    response.writeHead(headers.authorization === 'Bearer right-token' ? 200 : 401).end('PIN: 1');
  const source = {
    url: vault.url,
    tokenSecretRef: { name: 'reader', key: 'token' },
    caSecretRef: { name: 'reader', key: 'ca' },
  };
  const client = KubeClient.load({ kubeconfig: cluster.kubeconfig });
  const tried = () => testSource({ client, namespace: ns.name, source, allowSources: ['127.0.0.1'] });

  await other.create(secret('reader', { token: 'right-token', ca: tls.cert }));
  await shop.create(source);
  expect((await shop.failing('InvalidReference')).message).toContain('Secret reader');
  expect(await tried()).toEqual({ ok: false, message: expect.stringContaining('Secret reader') });

  await ns.create(secret('reader', { token: 'wrong-token', ca: (await selfSignedCertificate('127.0.0.1')).cert }));
  await shop.failing('CertificateRejected');
  await ns.patch('secret', 'reader', { stringData: { ca: tls.cert } });
  expect((await shop.failing('FetchFailed')).message).toContain('401');
  await ns.patch('secret', 'reader', { stringData: { token: 'right-token\n' } });
  await shop.ready();
  expect(await tried()).toEqual({ ok: true, keys: ['PIN'] });
  expect(operator.said).not.toContain('-token');
});
