import { createServer, request, type Server } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';

/** An HTTP proxy to these origins and no other. */
export function registryProxy(origins: string[]): Server {
  const allowed = (url: string): URL | undefined => {
    const parsed = URL.parse(url);
    return parsed && origins.includes(parsed.origin) ? parsed : undefined;
  };
  return createServer(({ url = '', method, headers }, response) => {
    const target = allowed(url);
    if (target?.protocol !== 'http:' || method !== 'GET') return void response.writeHead(403).end();
    request(target, { headers }, (answer) =>
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers), () => {}),
    )
      .on('error', () => response.destroy())
      .end();
  }).on('connect', ({ url }, client) => {
    const target = allowed(`https://${url}`);
    if (!target) return void client.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(client, connect(Number(target.port || 443), target.hostname), client, () => client.destroy());
  });
}
