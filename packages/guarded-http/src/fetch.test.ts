import http from 'node:http';
import https from 'node:https';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { listen, selfSignedCertificate } from '@berth/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseAllowList } from './address-rules.ts';
import { fetchDocument } from './fetch.ts';

const MIB = 1024 * 1024;
const allowed = parseAllowList(['127.0.0.1']);
const get = (url, options = {}) => fetchDocument({ url, allowed, ...options });
const text = async (url, options = {}) => (await get(url, options)).body.toString();
const redirectTo = (location) => (_, response) => response.writeHead(302, { location }).end();
const ok = (_, response) => response.end('a: 1');

async function serve(handler, tls) {
  const requests = [];
  const server = (tls ? https : http).createServer(tls ?? {}, (request, response) => {
    requests.push(request.headers);
    handler(request, response);
  });
  const port = await listen(server);
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return { url: `${tls ? 'https' : 'http'}://127.0.0.1:${port}`, port, requests };
}

test('an ETag is sent back, and 304 then means unchanged', async () => {
  const { url } = await serve((request, response) =>
    response.writeHead(request.headers['if-none-match'] === '"1"' ? 304 : 200, { etag: '"1"' }).end('a: 1'),
  );
  const { etag } = await get(url);
  expect(await get(url, { etag })).toBe('not modified');
});

test.for([
  ['gzip', gzipSync],
  ['br', brotliCompressSync],
  ['identity', (body) => body],
])('a body in %s may be 1 MiB after decompression, and no more', async ([encoding, compress]) => {
  const { url } = await serve((request, response) => {
    response.writeHead(200, { 'content-encoding': encoding }).end(compress(Buffer.alloc(Number(request.url.slice(1)))));
  });
  expect(await text(`${url}/${MIB}`)).toHaveLength(MIB);
  await expect(get(`${url}/${MIB + 1}`)).rejects.toThrow('larger than 1 MiB');
});

test.for([
  [
    'an error status',
    (_, response) => response.writeHead(500, 'hunter2').end('hunter2'),
    'answered 500 Internal Server Error.',
  ],
  ['a refused token', (_, response) => response.writeHead(401).end(), 'tokenSecretRef'],
  ['a partial answer', (_, response) => response.writeHead(206).end('a: 1'), 'answered 206'],
  ['a 304 that was not asked for', (_, response) => response.writeHead(304).end(), 'answered 304'],
  ['a dropped connection', (request) => request.socket.destroy(), 'closed the connection'],
  ['a cut-off body', (request, response) => response.write('a: 1', () => request.socket.destroy()), 'cut off'],
  [
    'cut-off gzip',
    (_, response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('a: 1').subarray(0, -6)),
    'cut off',
  ],
  ['an announced huge body', (_, response) => response.writeHead(200, { 'content-length': 1e9 }).write('a'), '1 MiB'],
  ['an endless body', (_, response) => response.write(Buffer.alloc(2 * MIB)), '1 MiB'],
  ['a redirect loop', redirectTo('/again?hunter2'), 'more than 5 times'],
  ['a redirect to another scheme', redirectTo('data:,hunter2'), 'no valid http or https URL'],
])('%s is refused without the words of the URL or the server', async ([, handler, cause]) => {
  const { port } = await serve(handler);
  const { message } = await get(`http://user:hunter2@127.0.0.1:${port}/hunter2?token=hunter2`).catch((error) => error);
  expect(message).toContain(cause);
  expect(message).not.toContain('hunter2');
});

test('the time limit covers the whole answer, and the connection is then closed', async () => {
  const closed = Promise.withResolvers();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const { url } = await serve((_, response) => {
    // After two turns of the event loop the client has read the start of the body.
    response
      .on('close', closed.resolve)
      .write('a', () => setImmediate(() => setImmediate(() => vi.advanceTimersByTime(10_000))));
  });
  await expect(get(url)).rejects.toThrow('no whole answer within 10 s');
  await closed.promise;
});

test('loopback is refused unless listed, however it is spelt, and gets no request', async () => {
  const { port, requests } = await serve(ok);
  for (const host of ['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]']) {
    await expect(get(`http://${host}:${port}`, { allowed: parseAllowList([]) })).rejects.toThrow('--allow-sources');
  }
  expect(requests).toEqual([]);
});

test('the address is checked again at a redirect', async () => {
  const second = await serve(ok);
  const first = await serve(redirectTo(second.url));
  await expect(get(`http://localhost:${first.port}`, { allowed: parseAllowList(['localhost']) })).rejects.toThrow(
    '--allow-sources',
  );
  expect([first.requests.length, second.requests.length]).toEqual([1, 0]);
});

test.for([
  { what: 'A token', user: '', token: 'abc', header: 'Bearer abc' },
  { what: "A URL's password", user: 'me:p%40ss@', header: `Basic ${btoa('me:p@ss')}` },
])('$what follows a redirect within its origin, and goes to no other', async ({ user, token, header }) => {
  const other = await serve(ok);
  const own = await serve((request, response) =>
    redirectTo(request.url === '/' ? '/next' : other.url)(request, response),
  );
  expect(await text(`http://${user}127.0.0.1:${own.port}/`, { token })).toBe('a: 1');
  expect([...own.requests, ...other.requests].map(({ authorization }) => authorization)).toEqual([
    header,
    header,
    undefined,
  ]);
});

test('a certificate is verified against the added authority and the name, whatever the environment says', async () => {
  vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
  onTestFinished(() => {
    vi.unstubAllEnvs();
  });
  const tls = await selfSignedCertificate('localhost');
  const { url, port } = await serve(ok, tls);
  expect(await text(`https://localhost:${port}`, { ca: tls.cert })).toBe('a: 1');
  await expect(get(`https://localhost:${port}`)).rejects.toThrow('set caSecretRef');
  await expect(get(url, { ca: tls.cert })).rejects.toThrow('is for another name');
  await expect(get(url, { ca: 'junk' })).rejects.toThrow('no certificate in PEM');
});

test('https never redirects to http', async () => {
  const tls = await selfSignedCertificate('127.0.0.1');
  const plain = await serve(ok);
  const { url } = await serve(redirectTo(plain.url), tls);
  await expect(get(url, { ca: tls.cert })).rejects.toThrow('from https to http');
  expect(plain.requests).toEqual([]);
});
