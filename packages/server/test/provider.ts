import { hash, randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { listen } from '@berth/testing';
import { onTestFinished, vi } from 'vitest';

const AKS_SCOPE = '6dae42f8-4368-4678-94ff-3960e28e3630/user.read';
const asksOffline = (query) => query.get('scope').split(' ').includes('offline_access');
const BOTH = ['client_secret_post', 'client_secret_basic'];

/** How each provider behaves, by its documentation. No request goes to these hosts: `startProvider` answers for them. */
export const PROVIDERS = {
  Google: {
    issuer: 'https://accounts.google.com',
    client: ['1234-ab_c.apps.googleusercontent.com', 'GOCSPX-a_b-c'],
    decode: (credential) => credential,
    refuses: (query) => asksOffline(query) && 'invalid_scope',
    renews: (query) => query.get('access_type') === 'offline' && query.get('prompt') === 'consent',
    keepsRefreshToken: true,
  },
  Entra: {
    issuer: 'https://login.microsoftonline.us/tenant/v2.0',
    metadata: { cloud_instance_name: 'microsoftonline.us' },
    client: ['00001111-aaaa-2222-bbbb-3333cccc4444', 'a8Q~b.c-d_e'],
    scopes: AKS_SCOPE,
    refuses: (query) => query.get('prompt') === 'consent' && 'consent_required',
    renews: asksOffline,
    refusesRenewal: (form) => !form.get('scope')?.includes(AKS_SCOPE),
    padding: 13_000,
  },
  Dex: { issuer: 'https://dex.test/dex', renews: asksOffline, refusal: 'invalid_request' },
  Keycloak: { issuer: 'https://keycloak.test/realms/team', renews: () => true, padding: 1500, statesIssuer: true },
  'a provider without HTTP Basic': {
    issuer: 'https://post.test',
    methods: ['client_secret_post'],
    renews: asksOffline,
  },
};

/** A provider on loopback. Its refresh tokens are good for one use, unless it keeps them. */
export async function startProvider(quirks) {
  const { issuer, client = ['berth', 'se+cr%et:'], methods = BOTH, padding = 0, refusal = 'invalid_grant' } = quirks;
  const { decode = (credential) => decodeURIComponent(credential.replaceAll('+', ' ')) } = quirks;
  const codes = new Map();
  const provider = {
    client,
    refreshTokens: new Set(),
    renewals: 0,
    /** Runs before a renewal is carried out, and may give the status to fail it with. */
    beforeRenewal: async () => undefined,
    /** The query with which the browser comes back. */
    authorize(url) {
      const query = new URL(url).searchParams;
      const [error, code] = [quirks.refuses?.(query), randomUUID()];
      codes.set(code, query);
      const answer = { state: query.get('state'), ...(quirks.statesIssuer && { iss: issuer }) };
      return new URLSearchParams({ ...answer, ...(error ? { error } : { code }) });
    },
  };

  function issue(nonce, withRefreshToken) {
    const [iat, fill] = [Math.floor(Date.now() / 1000), 'x'.repeat(padding)];
    const claims = { iss: issuer, aud: client[0], sub: 'ann', jti: randomUUID(), iat, exp: iat + 3600, nonce, fill };
    const parts = [{ alg: 'RS256' }, claims, 'signature'].map((part) => Buffer.from(JSON.stringify(part)));
    const refreshToken = withRefreshToken ? randomUUID() + fill : undefined;
    if (refreshToken) provider.refreshTokens.add(refreshToken);
    return {
      token_type: 'Bearer',
      id_token: parts.map((part) => part.toString('base64url')).join('.'),
      access_token: `access-${randomUUID()}${fill}`,
      expires_in: 1800,
      refresh_token: refreshToken,
    };
  }

  async function grant(form, authorization) {
    const sent =
      authorization && methods.includes('client_secret_basic')
        ? atob(authorization.slice('Basic '.length)).split(':').map(decode)
        : [form.get('client_id'), form.get('client_secret')];
    if (sent.join() !== client.join()) return [401, { error: 'invalid_client' }];
    if (form.get('grant_type') === 'authorization_code') {
      const query = codes.get(form.get('code'));
      const isProven = query?.get('code_challenge') === hash('sha256', form.get('code_verifier'), 'base64url');
      return isProven ? [200, issue(query.get('nonce'), quirks.renews(query))] : [400, { error: 'invalid_grant' }];
    }
    provider.renewals += 1;
    const failure = await provider.beforeRenewal();
    if (failure) return [failure, { error: 'server_error' }];
    const token = form.get('refresh_token');
    if (!provider.refreshTokens.has(token) || quirks.refusesRenewal?.(form)) return [400, { error: refusal }];
    if (!quirks.keepsRefreshToken) provider.refreshTokens.delete(token);
    return [200, issue(undefined, !quirks.keepsRefreshToken)];
  }

  const metadata = {
    issuer,
    authorization_endpoint: `${issuer}/authorize`,
    token_endpoint: `${issuer}/token`,
    token_endpoint_auth_methods_supported: methods,
    authorization_response_iss_parameter_supported: quirks.statesIssuer,
    ...quirks.metadata,
  };
  const answer = async (request, response) => {
    const form = new URLSearchParams(await text(request));
    const [status, body] =
      request.method === 'GET' ? [200, metadata] : await grant(form, request.headers.authorization);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  };
  const server = createServer((request, response) => void answer(request, response));
  const [port, realFetch] = [await listen(server), fetch];
  vi.stubGlobal('fetch', (url, options) => realFetch(`http://127.0.0.1:${port}${new URL(url).pathname}`, options));
  onTestFinished(() => {
    vi.unstubAllGlobals();
    server.close().closeAllConnections();
  });
  return provider;
}
