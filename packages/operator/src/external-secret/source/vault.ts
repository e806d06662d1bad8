import type { ExternalSecret } from '@berth/application';
import { type FetchRequest, type FetchResult, fetchDocument, SourceFailure } from '@berth/guarded-http';
import { isKubeError, type KubeClient, kinds, pathOf } from '@berth/kube';
import { parseJson } from '@berth/plan';

/** The ServiceAccount of the Application's pods, and the client that asks for its token. */
export interface Account {
  client: KubeClient;
  namespace: string;
  name: string;
}

/** The API server accepts no token for this audience. */
const DEFAULT_AUDIENCE = 'vault';
const SHORTEST_LIFETIME_SECONDS = 600;
const SEALED = { 503: ' Vault is sealed, or has no leader.' };

async function requestToken({ client, ...ref }: Account, audience: string): Promise<string> {
  const body = { spec: { audiences: [audience], expirationSeconds: SHORTEST_LIFETIME_SECONDS } };
  try {
    const path = pathOf(kinds.serviceAccount, ref, 'token');
    return (await client.request<{ status: { token: string } }>({ method: 'POST', path, body })).status.token;
  } catch (error) {
    if (isKubeError(error, 404)) throw new SourceFailure('InvalidReference', `There is no ServiceAccount ${ref.name}.`);
    const why = isKubeError(error, 403)
      ? 'That takes the right to create serviceaccounts/token.'
      : 'The API server failed.';
    throw new SourceFailure('FetchFailed', `No token could be had for the ServiceAccount ${ref.name}. ${why}`);
  }
}

/** Each fetch logs in, and revokes its token afterwards. So there is none to store, renew or lose. */
export async function fetchFromVault(
  given: FetchRequest,
  { role, mount = 'kubernetes', audience = DEFAULT_AUDIENCE }: NonNullable<ExternalSecret['vault']>,
  account: Account,
): Promise<FetchResult> {
  const [, api] = /^([^?#]*?\/v1\/)/.exec(given.url) ?? [];
  if (!api)
    throw new SourceFailure(
      'InvalidSource',
      "With vault, give the secret's URL in Vault's API, such as https://vault.example/v1/secret/data/shop.",
    );
  const request = { ...given, allowed: { ...given.allowed, isExclusive: true }, isSecret: true, etag: undefined };
  const refused = ` Vault refused the login. Check that auth/${mount} has the role ${role}, for the ServiceAccount ${account.name} in ${account.namespace} and the audience ${audience}.`;
  // Vault gives the same answer when it can't have the token reviewed.
  const unreviewed = `${refused} A Vault outside the cluster also needs a token_reviewer_jwt, or else the API server's audience in vault.audience, and system:auth-delegator for that ServiceAccount.`;
  const login = await fetchDocument({
    ...request,
    url: `${api}auth/${mount}/login`,
    body: { role, jwt: await requestToken(account, audience) },
    advice: { ...SEALED, 400: refused, 401: refused, 403: unreviewed, 404: refused, 500: refused },
  });
  const answer =
    login === 'not modified' ? {} : parseJson<{ auth: { client_token?: unknown } | null }>(login.body.toString());
  const token = answer.auth?.client_token;
  if (typeof token !== 'string')
    throw new SourceFailure('FetchFailed', 'The answer to the login has no token. Check that the URL leads to Vault.');
  const advice = {
    ...SEALED,
    403: ` The policies of the role ${role} don't allow reading that path.`,
    404: ' Vault has no such secret. In KV v2, its path has data/ after the mount.',
  };
  try {
    return await fetchDocument({ ...request, token, advice });
  } finally {
    // Its answer has no document, and the token expires by itself if this fails.
    await fetchDocument({ ...request, token, url: `${api}auth/token/revoke-self`, body: {} }).catch(() => undefined);
  }
}
