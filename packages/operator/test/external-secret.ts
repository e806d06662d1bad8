import { hash } from 'node:crypto';
import http from 'node:http';
import https from 'node:https';
import { HTTP_LIMITS } from '@berth/guarded-http';
import { eventually, listen } from '@berth/testing';
import { vi } from 'vitest';
import { application, test as base } from './operator.ts';

/** A document on loopback. Set `body`, or `respond` for any other answer. */
export async function serveDocument(tls?) {
  const source = { body: '{"PIN":"hunter2","OLD":"x"}', respond: undefined, requests: [], url: '', close: undefined };
  const server = (tls ? https : http).createServer(tls ?? {}, (request, response) => {
    source.requests.push({ url: request.url, headers: request.headers, at: performance.now() });
    if (source.respond) return source.respond(response, request);
    const etag = `"${hash('sha1', source.body)}"`;
    response.writeHead(request.headers['if-none-match'] === etag ? 304 : 200, { etag }).end(source.body);
  });
  source.url = `${tls ? 'https' : 'http'}://127.0.0.1:${await listen(server)}/path-token?key=query-token`;
  source.close = () => server.close().closeAllConnections();
  return source;
}

/** The Application `shop`, by default without pods: its ReplicaSets count the rollouts all the same. */
function shopIn(ns, operator, source) {
  let refreshes = 0;
  const status = async () => (await ns.get('application', 'shop')).status;
  return {
    status,
    create: (externalsecret = {}, spec = {}, container = {}) =>
      ns.create(
        application(
          'shop',
          { replicas: 0, externalsecret: { url: source.url, ...externalsecret }, ...spec },
          container,
        ),
      ),
    edit: (spec) => ns.patch('application', 'shop', { spec }),
    ready: () => ns.condition('application', 'shop', 'Ready'),
    failing: (reason) => ns.condition('application', 'shop', 'ExternalSecretReady', { status: 'False', reason }),
    values: () => ns.secret('shop-externalsecret'),
    /** Asks for a fetch, and waits until its result is written. */
    async refresh() {
      const value = String(++refreshes);
      await ns.patch('application', 'shop', { metadata: { annotations: { 'delivion.io/refresh': value } } });
      await eventually(async () => (await status()).externalsecret.refresh === value);
    },
    async rollouts() {
      await operator.idle();
      await eventually(async () => {
        const { metadata, status } = await ns.get('deployment', 'shop');
        return status.observedGeneration === metadata.generation;
      });
      return (await ns.list('replicaset')).length;
    },
    async objects() {
      const [secrets, maps] = await Promise.all(
        ['secret', 'configmap'].map((kind) => ns.list(kind, 'delivion.io/component=externalsecret')),
      );
      return [
        ...secrets.map(({ metadata }) => `Secret/${metadata.name}`),
        ...maps.map(({ metadata }) => `ConfigMap/${metadata.name}`),
      ];
    },
  };
}

export const test = base.extend({
  /** Sets the time limit of later fetches. It starts out so long that a loaded machine never reaches it. */
  limitFetches: [
    async ({}, use) => {
      const limit = vi.spyOn(HTTP_LIMITS, 'timeoutMs', 'get').mockReturnValue(300_000);
      await use((ms = 300_000) => limit.mockReturnValue(ms));
      limit.mockRestore();
    },
    { auto: true },
  ],
  source: async ({}, use) => {
    const source = await serveDocument();
    await use(source);
    source.close();
  },
  shop: ({ ns, operator, source }, use) => use(shopIn(ns, operator, source)),
});
