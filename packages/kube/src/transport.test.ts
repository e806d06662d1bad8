import { expect, test } from 'vitest';
import { json, startServer } from '../test/mock-server.ts';
import { kinds } from './index.ts';

const throttle = (response, seconds) => response.writeHead(429, { 'retry-after': seconds }).end('Too many requests');

test('a throttled list waits as it is told, and goes on with the same page', async () => {
  const seen = [];
  const server = await startServer(({ url }, response) => {
    const page = new URLSearchParams(url.split('?')[1]).get('continue');
    if (seen.push({ page, at: performance.now() }) === 2) return throttle(response, 1);
    json(response, { items: [{ metadata: { name: page ?? 'first' } }], metadata: { continue: page ? '' : 'second' } });
  });
  expect(await server.client().list(kinds.pod)).toHaveLength(2);
  expect(seen.map(({ page }) => page)).toEqual([null, 'second', 'second']);
  expect(seen[2].at - seen[1].at).toBeGreaterThan(900);
});

test('a wait that is too long is left to the caller', async () => {
  const client = (await startServer((_, response) => throttle(response, 3600))).client();
  const error = { code: 429, status: { details: { retryAfterSeconds: 3600 } } };
  await expect(client.request({ path: '/' })).rejects.toMatchObject(error);
});

test('a throttled write is not sent again by a leader that has lost its Lease meanwhile', async () => {
  let writes = 0;
  const server = await startServer((_, response) => throttle(response, ++writes));
  const leader = server.client().fenced(() => writes === 0);
  await expect(leader.request({ method: 'POST', path: '/' })).rejects.toThrow('No longer the leader');
  expect(writes).toBe(1);
});

test.for([
  ['POST', '/api/v1/namespaces/a/events', 1],
  ['PUT', '/x', 1],
  ['PATCH', '/x', 1],
  ['DELETE', '/x', 1],
  ['GET', '/x', 2],
  ['POST', '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews', 2],
])('%s %s, reset after it has arrived on a kept-alive connection, is sent %i times', async ([method, path, times]) => {
  let arrivals = 0;
  const server = await startServer(({ url, socket }, response) =>
    url === path && ++arrivals === 1 ? socket.destroy() : json(response, {}),
  );
  const client = server.client();
  await client.request({ path: '/first' });
  const [{ status }] = await Promise.allSettled([client.request({ method, path })]);
  expect([arrivals, status]).toEqual([times, times === 1 ? 'rejected' : 'fulfilled']);
});

test("a deprecated auth-provider's token is sent", async () => {
  const server = await startServer(({ headers }, response) => json(response, { authorization: headers.authorization }));
  const config = { 'access-token': 'provided', expiry: '2999-01-01T00:00:00Z' };
  const client = server.client({ 'auth-provider': { name: 'gcp', config } });
  expect(await client.request({ path: '/version' })).toEqual({ authorization: 'Bearer provided' });
});
