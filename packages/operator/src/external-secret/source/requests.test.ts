import dns from 'node:dns/promises';
import { createServer } from 'node:http';
import { syncBuiltinESMExports } from 'node:module';
import { connect } from 'node:net';
import { checkAddress, fetchDocument, parseAllowList } from '@berth/guarded-http';
import { listen, selfSignedCertificate } from '@berth/testing';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { serveDocument } from '../../../test/external-secret.ts';
import { convert } from '../document/convert.ts';
import { credentialsFrom } from './credentials.ts';

beforeAll(() => {
  const lookup = vi.spyOn(dns, 'lookup').mockResolvedValue([{ address: '127.0.0.1', family: 4 }]);
  syncBuiltinESMExports();
  return () => {
    lookup.mockRestore();
    syncBuiltinESMExports();
  };
});

const allowed = parseAllowList(['127.0.0.1']);

async function serve(tls?) {
  const source = await serveDocument(tls);
  onTestFinished(source.close);
  return source;
}

test("HTTPS_PROXY is asked for the address that passed the guards, and the certificate is still the name's", async () => {
  const tls = await selfSignedCertificate('secrets.test', 'secrets.team.svc');
  const source = await serve(tls);
  const { port } = new URL(source.url);
  const asked = [];
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    asked.push(url);
    if (headers['proxy-authorization'] !== `Basic ${btoa('berth:s3cret')}`)
      return void socket.end('HTTP/1.1 407 No\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket
      .on('error', () => {})
      .pipe(connect(Number(port), '127.0.0.1').on('error', () => {}))
      .pipe(socket);
  });
  const address = `127.0.0.1:${await listen(proxy)}`;
  onTestFinished(() => void (proxy.close(), vi.unstubAllEnvs()));
  const get = (host, more = {}) => fetchDocument({ url: `https://${host}:${port}/`, allowed, ca: tls.cert, ...more });
  vi.stubEnv('NO_PROXY', 'other.test');
  vi.stubEnv('HTTPS_PROXY', `http://berth:s3cret@${address}`);

  expect(String((await get('secrets.test')).body)).toBe(source.body);
  expect([asked, source.requests[0].headers.host]).toEqual([[`127.0.0.1:${port}`], `secrets.test:${port}`]);
  await expect(get('impostor.test')).rejects.toThrow('is for another name');
  await expect(get('secrets.test', { allowed: parseAllowList([]) })).rejects.toMatchObject({
    reason: 'AddressRefused',
  });
  vi.stubEnv('HTTPS_PROXY', `http://berth:wrong@${address}`);
  await expect(get('secrets.test')).rejects.toThrow('The proxy in HTTPS_PROXY refused the connection with 407.');

  await get('secrets.team.svc');
  for (const exempt of ['.test', '127.0.0.0/8']) {
    vi.stubEnv('NO_PROXY', exempt);
    await get('secrets.test');
  }
  expect(asked).toHaveLength(3);
});

test('headers stay with their origin, and a login follows no redirect', async () => {
  const [source, other] = [await serve(), await serve()];
  source.respond = (response) => response.writeHead(307, { location: other.url }).end();
  await fetchDocument({ url: source.url, allowed, headers: { 'private-token': 'T0KEN' } });
  await expect(fetchDocument({ url: source.url, allowed, body: { jwt: 'T0KEN' } })).rejects.toThrow('answered 307');
  expect([source, other].map(({ requests }) => requests.map(({ headers }) => headers['private-token']))).toEqual([
    ['T0KEN', undefined],
    [undefined],
  ]);
  expect(() => credentialsFrom({ headers: [{ name: 'Host', value: 'a' }] }, {})).toThrow("Host can't be set");
});

test("a ServiceAccount's token goes to no public address that isn't listed", () => {
  const verdict = (entries) =>
    checkAddress('vault.example', '8.8.8.8', { ...parseAllowList(entries), isExclusive: true });
  expect([verdict([]), verdict(['vault.example'])]).toEqual(['unlisted', 'allowed']);
});

test.for([
  ['{"content": "not base64!"}', { path: 'content', decode: 'base64' }, 'is not base64'],
  ['{"content": {"A": 1}}', { path: 'content', decode: 'text' }, 'is no text'],
  ['{"content": "A: 1"}', { path: 'content' }, 'set decode'],
])('%s with %j is refused with its cause', ([body, options, cause]) => {
  expect(() => convert(Buffer.from(body), options)).toThrow(cause);
});
