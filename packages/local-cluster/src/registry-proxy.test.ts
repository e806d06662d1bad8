import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from './ports.ts';
import { registryProxy } from './registry-proxy.ts';

async function serve(server) {
  onTestFinished(() => server.close().closeAllConnections());
  return listen(server);
}

test('it passes requests and tunnels on to its origins, and to no other', async () => {
  const answering = () => serve(createServer(({ url }, response) => response.end(`got ${url}`)));
  const [registry, other] = [`127.0.0.1:${await answering()}`, `127.0.0.1:${await answering()}`];
  const port = await serve(registryProxy([`http://${registry}`, `https://${registry}`]));
  const ask = (method, path, event) => once(request({ host: '127.0.0.1', port, method, path }).end(), event);

  expect(await text((await ask('GET', `http://${registry}/Release`, 'response'))[0])).toBe('got /Release');
  const [, tunnel] = await ask('CONNECT', registry, 'connect');
  tunnel.write('GET /next HTTP/1.0\r\n\r\n');
  expect(await text(tunnel)).toContain('got /next');

  expect((await ask('GET', `http://${other}/`, 'response'))[0].statusCode).toBe(403);
  expect((await ask('CONNECT', other, 'connect'))[0].statusCode).toBe(403);
});
