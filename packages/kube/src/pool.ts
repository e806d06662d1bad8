import http from 'node:http';
import https from 'node:https';
import { createSecureContext, type SecureContext } from 'node:tls';
import { HttpProxyAgent, HttpsProxyAgent } from 'hpagent';
import { SocksProxyAgent } from 'socks-proxy-agent';

export interface Route {
  server: URL;
  proxy?: URL;
  tls: {
    ca?: string;
    cert?: string;
    key?: string;
    secureContext?: SecureContext;
    servername?: string;
    rejectUnauthorized: boolean;
  };
}

// Idle connections are closed before a load balancer would close them: a write that meets such a close isn't resent.
const KEEP_ALIVE = { keepAlive: true, keepAliveMsecs: 15_000, maxFreeSockets: 64, timeout: 20_000 };

export function createAgent({ server, proxy, tls }: Route): http.Agent {
  const options = { ...KEEP_ALIVE, ...tls };
  const isTls = server.protocol === 'https:';
  if (!proxy) return isTls ? new https.Agent(options) : new http.Agent(KEEP_ALIVE);
  if (proxy.protocol.startsWith('socks')) return new SocksProxyAgent(proxy, options);
  return isTls ? new HttpsProxyAgent({ ...options, proxy }) : new HttpProxyAgent({ ...KEEP_ALIVE, proxy });
}

/** Given the PEM texts, an agent parses them for each connection, and hashes them for each request. */
function withSecureContext({ tls: { ca, cert, key, ...tls }, ...route }: Route): Route {
  return { ...route, tls: { ...tls, secureContext: createSecureContext({ ca, cert, key }) } };
}

/** The kept-alive connections to the API server. A new route, such as a renewed certificate, gets new ones. */
export class Pool {
  #current?: { route: string; agent: http.Agent };

  agentFor(route: Route): http.Agent {
    const key = JSON.stringify(route);
    if (this.#current?.route !== key) {
      this.dropIdleConnections();
      this.#current = { route: key, agent: createAgent(withSecureContext(route)) };
    }
    return this.#current.agent;
  }

  /** When one connection has timed out or was reset, the idle ones are probably dead too. */
  dropIdleConnections(): void {
    for (const socket of Object.values(this.#current?.agent.freeSockets ?? {}).flat()) socket?.destroy();
  }
}
