import { readFileSync } from 'node:fs';
import type { Agent, OutgoingHttpHeaders, RequestOptions } from 'node:http';
import type { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { type ConfigSource, type Context, readContext, readPem, type User } from './kubeconfig.ts';
import { type Login, runLoginPlugin } from './login-plugin.ts';
import { fetchLogin } from './login-relay.ts';
import { Logins } from './logins.ts';
import { Pool } from './pool.ts';
import { proxyFor } from './proxy.ts';

export interface CredentialSource extends ConfigSource {
  /** Where `serveLogins` runs the login plugin for this process. */
  loginSocket?: string;
  /** Ends a login plugin that is running. */
  signal?: AbortSignal;
}

export interface Endpoint {
  server: URL;
  agent: Agent;
  headers: OutgoingHttpHeaders;
  login?: Login;
}

// Short, so that a rotated token or certificate is picked up well before the old one ends.
const ENDPOINT_LIFETIME_MS = 30_000;

function impersonationHeaders(user: User): OutgoingHttpHeaders {
  if (!user.as) return {};
  const extra = Object.entries(user['as-user-extra'] ?? {});
  return {
    'impersonate-user': user.as,
    ...(user['as-uid'] && { 'impersonate-uid': user['as-uid'] }),
    ...(user['as-groups'] && { 'impersonate-group': user['as-groups'] }),
    ...Object.fromEntries(extra.map(([key, values]) => [`impersonate-extra-${encodeURIComponent(key)}`, values])),
  };
}

/** The file wins, if it can be read. */
function staticToken({ token, tokenFile }: User): string | undefined {
  try {
    return (tokenFile && readFileSync(tokenFile, 'utf8').trim()) || token;
  } catch (error) {
    if (!token) throw error;
    return token;
  }
}

/** client-node implements the deprecated `auth-provider`s, and keeps their renewed tokens in this object. */
async function authProviderOf({ user }: Context): Promise<KubeConfig | undefined> {
  if (!user['auth-provider']) return undefined;
  // It imports all of client-node's API classes, which would slow the start of every command.
  const config = new (await import('@kubernetes/client-node/dist/config.js')).KubeConfig();
  const cluster = { name: 'unused', server: 'https://unused', skipTLSVerify: false };
  config.loadFromClusterAndUser(cluster, { name: 'user', authProvider: user['auth-provider'] });
  return config;
}

/** How to reach the API server, and as whom. */
export class Credentials {
  readonly context: string;
  readonly pool = new Pool();
  readonly logins: Logins;
  #current: Context;
  #authProvider?: Promise<KubeConfig | undefined>;
  readonly #reread: () => Context;
  #endpoint?: { value: Promise<Endpoint>; until: number };
  #anonymous?: Credentials;

  private constructor(context: Context, reread: () => Context, { loginSocket, signal }: CredentialSource = {}) {
    this.context = context.name;
    this.#current = context;
    this.#reread = reread;
    this.logins = new Logins(async (wasRefused) => {
      if (loginSocket) return fetchLogin(loginSocket, wasRefused);
      const { user, cluster } = this.#current;
      return user.exec ? runLoginPlugin(user.exec, cluster, signal) : {};
    });
  }

  static load(source: CredentialSource): Credentials {
    const context = readContext(source);
    // Pinned, so that a later `kubectl config use-context` can't move a running operator to another cluster.
    return new Credentials(context, () => readContext({ ...source, context: context.name }), source);
  }

  get server(): string {
    return this.#current.cluster.server;
  }

  /** The context's namespace; in a pod, the pod's own. */
  get namespace(): string | undefined {
    return this.#current.namespace;
  }

  /** As with kubectl, a token or a certificate in the kubeconfig comes first. */
  get usesLoginPlugin(): boolean {
    const { user } = this.#current;
    const certificate = user['client-certificate'] ?? user['client-certificate-data'];
    return !!user.exec && !(user.token ?? user.tokenFile ?? user.username ?? certificate);
  }

  /** The same cluster, with no token, client certificate or impersonation of ours. */
  anonymous(): Credentials {
    const strip = (): Context => ({ ...this.#current, user: {} });
    this.#anonymous ??= new Credentials(strip(), strip);
    return this.#anonymous;
  }

  /** It waits for as long as a login plugin waits for the user. */
  endpoint(): Promise<Endpoint> {
    if (this.#endpoint && performance.now() < this.#endpoint.until) return this.#endpoint.value;
    const cached = (this.#endpoint = { value: this.#resolve(), until: Infinity });
    cached.value.then(
      ({ login }) => {
        const left = Date.parse(login?.expirationTimestamp ?? '') - Date.now();
        cached.until = performance.now() + (left < ENDPOINT_LIFETIME_MS ? left : ENDPOINT_LIFETIME_MS);
      },
      () => (cached.until = 0),
    );
    return cached.value;
  }

  /** After a 401: the login may have ended, or the kubeconfig or its token file may have been replaced. */
  reload(refused: Endpoint): void {
    if (refused.login) this.logins.refuse(refused.login);
    this.#current = this.#reread();
    this.#authProvider = undefined;
    this.#endpoint = undefined;
  }

  async #authorization(login: Login | undefined): Promise<string | undefined> {
    const { user } = this.#current;
    const token = login?.token ?? staticToken(user);
    if (token) return `Bearer ${token}`;
    if (user.username) return `Basic ${Buffer.from(`${user.username}:${user.password ?? ''}`).toString('base64')}`;
    const options: RequestOptions = {};
    const provider = await (this.#authProvider ??= authProviderOf(this.#current));
    await provider?.applyToHTTPSOptions(options);
    return (options.headers as Record<string, string> | undefined)?.Authorization;
  }

  async #resolve(): Promise<Endpoint> {
    const { cluster, user } = this.#current;
    const server = new URL(cluster.server);
    const proxy = proxyFor(server, cluster['proxy-url']);
    const rejectUnauthorized = !cluster['insecure-skip-tls-verify'];
    // Credentials go over plain HTTP only if the kubeconfig gives up on verification.
    if (server.protocol === 'http:' && rejectUnauthorized) {
      return { server, agent: this.pool.agentFor({ server, proxy, tls: { rejectUnauthorized } }), headers: {} };
    }
    const login = this.usesLoginPlugin ? await this.logins.get() : undefined;
    const authorization = await this.#authorization(login);
    const tls = {
      ca: readPem(cluster['certificate-authority-data'], cluster['certificate-authority']),
      cert: login?.clientCertificateData || readPem(user['client-certificate-data'], user['client-certificate']),
      key: login?.clientKeyData || readPem(user['client-key-data'], user['client-key']),
      ...(cluster['tls-server-name'] && { servername: cluster['tls-server-name'] }),
      rejectUnauthorized,
    };
    const headers = { ...impersonationHeaders(user), ...(authorization && { authorization }) };
    return { server, agent: this.pool.agentFor({ server, proxy, tls }), headers, login };
  }
}
