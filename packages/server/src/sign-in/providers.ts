// Where providers depart from the OpenID Connect standard, or from one another.
import * as openid from 'openid-client';

const OFFLINE = 'offline_access';

const isGoogle = ({ issuer }: openid.ServerMetadata): boolean => new URL(issuer).hostname === 'accounts.google.com';

/** Entra has a host for each national cloud, and names the cloud in its metadata. */
const isEntra = (provider: openid.ServerMetadata): boolean =>
  'cloud_instance_name' in provider || new URL(provider.issuer).hostname === 'login.microsoftonline.com';

/** The parameters that ask for these scopes, and for a refresh token if they include `offline_access`. */
export function scopeParameters(provider: openid.ServerMetadata, scopes: string[]): Record<string, string> {
  const scope = scopes.join(' ');
  // Entra shuts out a user who is asked for consent but may not give it, even if an administrator has.
  if (!scopes.includes(OFFLINE) || isEntra(provider)) return { scope };
  // The standard grants offline_access only with this prompt.
  if (!isGoogle(provider)) return { scope, prompt: 'consent' };
  // Google refuses the scope, and sends a refresh token only right after a consent.
  return { scope: scopes.filter((each) => each !== OFFLINE).join(' '), access_type: 'offline', prompt: 'consent' };
}

/** One refresh token of Entra's serves several APIs, and the scopes choose among them. */
export function renewalParameters(provider: openid.ServerMetadata, scopes: string[]): Record<string, string> {
  return isEntra(provider) ? { scope: scopes.join(' ') } : {};
}

/** HTTP Basic, which the standard requires of every provider, unless this one says that it takes only a form. */
export function clientAuthentication(secret: string | undefined): openid.ClientAuth {
  if (!secret) return openid.None();
  return (provider, client, body, headers) => {
    const methods = provider.token_endpoint_auth_methods_supported ?? [];
    if (methods.includes('client_secret_post') && !methods.includes('client_secret_basic')) {
      return openid.ClientSecretPost(secret)(provider, client, body, headers);
    }
    // openid-client also escapes "-", "_" and ".", which Google has in its credentials and doesn't decode.
    headers.set('authorization', `Basic ${btoa([client.client_id, secret].map(encodeURIComponent).join(':'))}`);
  };
}

/** Whether a refresh token is no good any more. The standard's answer is invalid_grant; Dex's is invalid_request. */
export function isRefusal(error: unknown): boolean {
  const passing = ['temporarily_unavailable', 'server_error', 'slow_down', 'invalid_client', 'unauthorized_client'];
  return error instanceof openid.ResponseBodyError && error.status === 400 && !passing.includes(error.error);
}
