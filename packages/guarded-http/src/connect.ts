import type { LookupAddress } from 'node:dns';
import http, { type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { createAgent, isExemptAddress, proxyFor } from '@berth/kube';
import { SourceFailure } from './failure.ts';
import { contextWithCa } from './trust.ts';

export interface Connection {
  /** Those that have passed the guards. */
  addresses: LookupAddress[];
  headers: OutgoingHttpHeaders;
  signal: AbortSignal;
  /** JSON to post. */
  body?: object;
  ca?: string;
}

/** No proxy outside the cluster could reach a Service. */
const IN_CLUSTER = /\.svc(\.cluster\.local)?\.?$|^[^.:]+$/;

const literal = (address: string): string => (isIP(address) === 6 ? `[${address}]` : address);

/** The proxy is asked for the address that was checked, and not for the name, which it could resolve differently. */
function throughProxy(
  url: URL,
  addresses: LookupAddress[],
): { agent: http.Agent; hostname: string; servername?: string } | undefined {
  const { address = '' } = addresses.find(({ family }) => family === 4) ?? addresses[0] ?? {};
  const isExempt = url.protocol !== 'https:' || IN_CLUSTER.test(url.hostname) || isExemptAddress(address);
  const proxy = isExempt ? undefined : proxyFor(url, undefined);
  if (!proxy) return undefined;
  const name = url.hostname.replaceAll(/^\[|\]$/g, '');
  return {
    agent: createAgent({ server: url, proxy, tls: { rejectUnauthorized: true } }),
    hostname: literal(address),
    servername: isIP(name) ? undefined : name,
  };
}

/** Each request has a connection of its own: a pool would let hanging URLs hold up others on the same host. */
export function connect(url: URL, { addresses, headers, signal, body, ca }: Connection): Promise<IncomingMessage> {
  const secure = url.protocol === 'https:';
  const proxied = throughProxy(url, addresses);
  const options: https.RequestOptions & ConnectionOptions = {
    signal,
    agent: false,
    method: body ? 'POST' : 'GET',
    ...(proxied ?? { lookup: (_host, _options, callback) => callback(null, addresses) }),
    rejectUnauthorized: true,
    secureContext: secure && ca !== undefined ? contextWithCa(ca) : undefined,
    headers: {
      'user-agent': 'berth',
      ...headers,
      ...(body && { 'content-type': 'application/json' }),
      host: url.host,
      connection: 'close',
    },
  };
  return new Promise((resolve, reject) => {
    const request = (secure ? https : http).request(url.origin + url.pathname + url.search, options, resolve);
    request.on('error', (error: NodeJS.ErrnoException) => {
      const [, status] = (proxied && /^Bad response: (\d+)$/.exec(error.message)) || [];
      const isAway = proxied && (error.syscall === 'connect' || error.syscall === 'getaddrinfo');
      const cause = status ? `refused the connection with ${status}` : isAway && `can't be reached (${error.code})`;
      reject(cause ? new SourceFailure('FetchFailed', `The proxy in HTTPS_PROXY ${cause}.`) : error);
    });
    request.end(body && JSON.stringify(body));
  });
}
