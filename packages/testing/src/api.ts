import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';
import { WebSocket } from 'ws';
import { parse } from 'yaml';

// oxlint-disable-next-line typescript/no-explicit-any -- tests reach into objects of every kind
export type Json = any;

const DISCOVERY = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';

/** The tests' own API client: independent of the product's, and far cheaper to poll than kubectl. */
export class Api {
  readonly #server: string;
  readonly #agent: Agent;
  readonly #authorization: Record<string, string>;
  readonly #kinds = new Map<string, { base: string; plural: string; namespaced: boolean }>();

  constructor(kubeconfig: string, { maxSockets = Infinity } = {}) {
    const { clusters, users } = parse(readFileSync(kubeconfig, 'utf8'));
    const [{ cluster }, { user }] = [clusters[0], users[0]];
    const decode = (data?: string) => (data ? Buffer.from(data, 'base64') : undefined);
    this.#server = cluster.server;
    this.#authorization = user.token ? { authorization: `Bearer ${user.token}` } : {};
    this.#agent = new Agent({
      keepAlive: true,
      maxSockets,
      ca: decode(cluster['certificate-authority-data']),
      cert: decode(user['client-certificate-data']),
      key: decode(user['client-key-data']),
    });
  }

  /** Gives the response unread, as a watch needs it. */
  open(method: string, path: string, body?: unknown, headers: Record<string, string> = {}): Promise<IncomingMessage> {
    const payload = body === undefined ? '' : JSON.stringify(body);
    const described = { 'content-type': 'application/json', 'content-length': Buffer.byteLength(payload) };
    const options = { method, agent: this.#agent, headers: { ...described, ...this.#authorization, ...headers } };
    return new Promise((resolve, reject) => {
      request(this.#server + path, options, resolve)
        .on('error', reject)
        .end(payload);
    });
  }

  /** An error carries the HTTP status as `status`. */
  async request(method: string, path: string, body?: unknown, headers: Record<string, string> = {}): Promise<Json> {
    const response = await this.open(method, path, body, headers);
    const answer = await text(response);
    const status = response.statusCode ?? 0;
    if (status >= 300) throw Object.assign(new Error(`${method} ${path}: ${status} ${answer}`), { status });
    return response.headers['content-type']?.includes('json') ? JSON.parse(answer) : answer;
  }

  /** Runs a command in the pod at `path`, and gives its output. A failure's message holds what it printed. */
  async exec(path: string, container: string, command: string[]): Promise<string> {
    const query = new URLSearchParams({ container, stdout: 'true', stderr: 'true' });
    for (const word of command) query.append('command', word);
    const options = { agent: this.#agent, headers: this.#authorization };
    const socket = new WebSocket(`${this.#server}${path}/exec?${query.toString()}`, 'v4.channel.k8s.io', options);
    // A message's first byte is its channel.
    const messages: Buffer[] = [];
    socket.on('message', (message: Buffer) => messages.push(message));
    await once(socket, 'close');
    const [stdout = '', stderr, status = ''] = [1, 2, 3].map((channel) =>
      Buffer.concat(messages.filter(([first]) => first === channel).map((each) => each.subarray(1))).toString(),
    );
    const { status: outcome, message = 'The connection was lost.' } = JSON.parse(status || '{}');
    if (outcome === 'Success') return stdout.replace(/\n$/, '');
    throw new Error([`${command.join(' ')}: ${message}`, stderr, stdout].join('\n'));
  }

  /** `kind` is spelt as for kubectl: Deployment, deployments or deploy. */
  async path(kind: string, namespace?: string, name?: string): Promise<string> {
    if (!this.#kinds.has(kind.toLowerCase())) await this.#discover();
    const found = this.#kinds.get(kind.toLowerCase());
    if (!found) throw new Error(`The API server has no kind ${kind}`);
    const scope = found.namespaced && namespace ? `namespaces/${namespace}` : undefined;
    return [found.base, scope, found.plural, name].filter(Boolean).join('/');
  }

  async #discover(): Promise<void> {
    for (const root of ['/api', '/apis']) {
      for (const { metadata, versions } of (await this.request('GET', root, undefined, { accept: DISCOVERY })).items) {
        const [{ version, resources = [] }] = versions;
        const base = [root, metadata.name, version].filter(Boolean).join('/');
        for (const { resource, singularResource, shortNames = [], scope } of resources) {
          for (const alias of [resource, singularResource, ...shortNames]) {
            if (this.#kinds.has(alias)) continue;
            this.#kinds.set(alias, { base, plural: resource, namespaced: scope === 'Namespaced' });
          }
        }
      }
    }
  }
}
