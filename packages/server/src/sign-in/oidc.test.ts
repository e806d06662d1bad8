import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createLogger, KubeError } from '@berth/kube';
import { eventually } from '@berth/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PROVIDERS, startProvider } from '../../test/provider.ts';
import { readConfig } from '../config.ts';
import { authHandler } from './routes.ts';
import { Sessions } from './sessions.ts';
import { fileStore } from './sign-out-stores.ts';
import { SignOuts } from './sign-outs.ts';
import { fileTokenStore } from './token-stores.ts';

const log = createLogger('silent');
const later = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000);
const refusing = async () => Promise.reject(new KubeError(403, {}));

/** Two replicas, and a browser that keeps their cookies. */
async function setUp(quirks, env = {}) {
  const provider = await startProvider(quirks);
  const dataDir = mkdtempSync(path.join(tmpdir(), 'berth-oidc-'));
  onTestFinished(() => {
    vi.useRealTimers();
    rmSync(dataDir, { recursive: true });
  });
  const config = readConfig({
    BERTH_AUTH: 'kubernetes',
    BERTH_SESSION_SECRET: 's'.repeat(32),
    BERTH_PUBLIC_URL: 'https://berth.test',
    BERTH_OIDC_ISSUER: quirks.issuer,
    BERTH_OIDC_CLIENT_ID: provider.client[0],
    BERTH_OIDC_CLIENT_SECRET: provider.client[1],
    BERTH_OIDC_SCOPES: `email offline_access ${quirks.scopes ?? ''}`,
    ...env,
  });
  const store = fileTokenStore(dataDir);
  const replica = () => new Sessions(config, { signOuts: new SignOuts(fileStore(dataDir), log), tokens: store }, log);
  const [one, other] = [replica(), replica()];
  const user = { identity: async () => ({ username: 'ann' }) };
  const auth = authHandler({ config, sessions: one, backend: { log, users: { for: () => user } } });

  const jar = new Map();
  const request = (url = '/', method = 'GET') =>
    new Request(`https://berth.test${url}`, { method, headers: { cookie: [...jar.values()].join('; ') } });
  function keep(headers) {
    // Half of ingress-nginx's buffer, which leaves room for the headers that Next adds.
    expect([...headers].join().length).toBeLessThan(2048);
    for (const cookie of headers.getSetCookie()) jar.set(cookie.split('=')[0], cookie.split(';')[0]);
    return headers.get('location');
  }
  const visit = async (url, method) => keep((await auth(request(url, method))).headers);
  const signIn = async (next = '/apps') =>
    visit(`/auth/callback?${provider.authorize(await visit(`/auth/oidc?next=${next}`))}`);
  const credential = (sessions = one) => sessions.credentialOf(request());
  const files = () => readdirSync(path.join(dataDir, 'sessions')).map((name) => path.join(dataDir, 'sessions', name));
  return { provider, store, user, one, other, replica, visit, signIn, credential, files };
}

const isValid = ({ expiresAt }) => expiresAt > Date.now();

test.for(Object.keys(PROVIDERS).flatMap((name) => ['id', 'access'].map((kind) => [name, kind])))(
  'with %s, a user signs in, and two replicas renew the %s token once each time',
  async ([name, kind]) => {
    const { provider, one, other, signIn, credential } = await setUp(PROVIDERS[name], { BERTH_OIDC_TOKEN: kind });
    expect(await signIn()).toBe('/apps');
    for (const renewals of [0, 1, 2]) {
      const [first, ...others] = await Promise.all([one, other, one, other].map(credential));
      expect(first.token).toMatch(kind === 'id' ? /^eyJ/ : /^access-/);
      expect(others.map(({ token }) => token)).toEqual([first.token, first.token, first.token]);
      expect([isValid(first), provider.renewals]).toEqual([true, renewals]);
      later(kind === 'id' ? 61 : 31);
    }
  },
);

test('a provider that fails costs no refresh token, and one that refuses it ends the session', async () => {
  const { provider, other, signIn, credential } = await setUp(PROVIDERS.Dex);
  await signIn();
  later(61);
  provider.beforeRenewal = async () => 500;
  expect(await credential()).toSatisfy((stale) => stale.renewable && !isValid(stale));
  provider.beforeRenewal = async () => undefined;
  later(1);
  expect(await credential(other)).toSatisfy(isValid);

  provider.refreshTokens.clear();
  later(61);
  expect(await credential()).toSatisfy((ended) => !ended.renewable && !isValid(ended));
});

test('a renewal that outlasts its request is still kept, and no other replica repeats it', async () => {
  const { provider, one, other, signIn, credential } = await setUp(PROVIDERS.Dex);
  await signIn();
  later(61);
  const answer = Promise.withResolvers();
  provider.beforeRenewal = () => answer.promise;
  for (const stale of await Promise.all([one, other].map(credential))) expect(stale.renewable).toBe(true);
  answer.resolve();
  await eventually(async () => isValid(await credential(other)));
  expect(provider.renewals).toBe(1);
});

test('a store that is away ends no session, and gets the renewed tokens once it is back', async () => {
  const { provider, store, other, replica, signIn, credential } = await setUp(PROVIDERS.Dex);
  await signIn();
  later(61);
  provider.beforeRenewal = async () => void vi.spyOn(store, 'write').mockImplementationOnce(refusing);
  const { token } = await credential();
  await eventually(async () => expect(await credential(other)).toMatchObject({ token }));
  vi.spyOn(store, 'read').mockImplementation(refusing);
  expect(await credential(replica())).toMatchObject({ renewable: true, expiresAt: 0 });
});

test.for(['Dex', 'Entra'])('with %s, tokens that the store refuses get a message', async (name) => {
  const { store, signIn } = await setUp(PROVIDERS[name]);
  vi.spyOn(store, 'read').mockImplementation(refusing);
  expect(await signIn('/')).toBe('/sign-in?error=store');
});

test('stored tokens are encrypted, and go at a new sign-in, at a sign-out and after their end', async () => {
  const { visit, signIn, credential, files } = await setUp(PROVIDERS.Keycloak);
  await signIn(`/${'x'.repeat(5000)}`);
  await signIn();
  const { token } = await credential();
  expect(files().map((file) => readFileSync(file, 'utf8').includes(token))).toEqual([false]);
  await visit('/auth/sign-out', 'POST');
  expect(files()).toEqual([]);

  await signIn();
  const [abandoned] = files();
  later(13 * 60);
  await signIn();
  await eventually(() => expect(files()).toEqual([expect.not.stringContaining(abandoned)]));
});

test.for([
  [401, 'untrusted'],
  [429, 'busy'],
  [500, 'cluster'],
])('if the API server answers %i, the sign-in page says "%s"', async ([code, cause]) => {
  const { user, signIn } = await setUp(PROVIDERS.Dex);
  user.identity = () => Promise.reject(new KubeError(code, {}));
  expect(await signIn('/')).toBe(`/sign-in?error=${cause}`);
});
