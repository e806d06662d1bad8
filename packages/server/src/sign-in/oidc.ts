import { type Logger, messageOf } from '@berth/kube';
import * as openid from 'openid-client';
import type { OidcConfig } from '../config.ts';
import { clientAuthentication, isRefusal, renewalParameters, scopeParameters } from './providers.ts';

export interface Tokens {
  /** What the API server takes as a bearer token. */
  token?: string;
  expiresAt?: number;
  refreshToken?: string;
}

/** The PKCE verifier, state and nonce, which tie the provider's response to the browser that started the sign-in. */
export interface OidcChecks {
  pkceCodeVerifier: string;
  expectedState: string;
  expectedNonce: string;
}

const DISCOVERY_TIMEOUT_SECONDS = 10;
/** Long, since a provider that answers late has spent the refresh token all the same. */
export const RENEWAL_TIMEOUT_MS = 45_000;
const RENEW_BEFORE_MS = 30_000;
/** So that a token isn't sent in its last moment, to be refused on arrival. */
const MARGIN_MS = 2000;

type Answer = openid.TokenEndpointResponse & openid.TokenEndpointResponseHelpers;

export const isDue = ({ refreshToken, expiresAt = Infinity }: Tokens): boolean =>
  refreshToken !== undefined && expiresAt - Date.now() <= RENEW_BEFORE_MS;

/** The authorization code flow, with PKCE. The provider is looked up on first use, so Berth starts without it. */
export class Oidc {
  readonly #config: OidcConfig;
  readonly #log: Logger;
  #provider: Promise<openid.Configuration> | undefined;

  constructor(config: OidcConfig, log: Logger) {
    this.#config = config;
    this.#log = log;
  }

  async begin(): Promise<{ url: string; checks: OidcChecks }> {
    const { redirectUri, scopes } = this.#config;
    const checks = {
      pkceCodeVerifier: openid.randomPKCECodeVerifier(),
      expectedState: openid.randomState(),
      expectedNonce: openid.randomNonce(),
    };
    const provider = await this.#discover();
    const url = openid.buildAuthorizationUrl(provider, {
      redirect_uri: redirectUri,
      ...scopeParameters(provider.serverMetadata(), scopes),
      state: checks.expectedState,
      nonce: checks.expectedNonce,
      code_challenge: await openid.calculatePKCECodeChallenge(checks.pkceCodeVerifier),
      code_challenge_method: 'S256',
    });
    return { url: url.href, checks };
  }

  /** `query` is that of the request to /auth/callback. */
  async finish(query: string, checks: OidcChecks): Promise<Tokens> {
    const callback = new URL(query, this.#config.redirectUri);
    const answer = await openid.authorizationCodeGrant(await this.#discover(), callback, checks);
    return { ...this.#bearerOf(answer), refreshToken: answer.refresh_token };
  }

  /** Never throws. Only the provider's refusal discards the refresh token: after any other failure it may still work. */
  async renew(tokens: Tokens): Promise<Tokens> {
    const { refreshToken = '' } = tokens;
    try {
      const provider = await this.#discover();
      const parameters = renewalParameters(provider.serverMetadata(), this.#config.scopes);
      const answer = await openid.refreshTokenGrant(provider, refreshToken, parameters);
      const bearer = this.#bearerOf(answer);
      if (bearer) return { ...bearer, refreshToken: answer.refresh_token ?? refreshToken };
      this.#log.warn('the provider renewed a session without an ID token');
    } catch (error) {
      this.#log.warn({ error: messageOf(error), code: (error as { error?: string }).error }, 'could not renew a token');
      if (!isRefusal(error)) return tokens;
    }
    return { ...tokens, refreshToken: undefined };
  }

  #bearerOf(answer: Answer): Tokens | undefined {
    const idTokenEnd = answer.claims()?.exp;
    if (this.#config.token === 'id') {
      return idTokenEnd ? { token: answer.id_token, expiresAt: idTokenEnd * 1000 - MARGIN_MS } : undefined;
    }
    // An access token may be opaque, and the standard only recommends that its lifetime is stated.
    const seconds = answer.expiresIn() ?? (idTokenEnd ? idTokenEnd - Date.now() / 1000 : 300);
    return { token: answer.access_token, expiresAt: Date.now() + seconds * 1000 - MARGIN_MS };
  }

  #discover(): Promise<openid.Configuration> {
    const { issuer, clientId, clientSecret } = this.#config;
    const options = { timeout: DISCOVERY_TIMEOUT_SECONDS };
    this.#provider ??= openid
      .discovery(new URL(issuer), clientId, undefined, clientAuthentication(clientSecret), options)
      .then((provider) => Object.assign(provider, { timeout: RENEWAL_TIMEOUT_MS / 1000 }))
      .catch((error: unknown) => {
        this.#provider = undefined;
        throw error;
      });
    return this.#provider;
  }
}
