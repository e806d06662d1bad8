const HERE = 'http://here';

/** The path, if it stays on this site; else the start page. */
export function localPath(wanted: unknown): string {
  const url = typeof wanted === 'string' ? URL.parse(wanted, HERE) : null;
  return url?.origin === HERE && !url.pathname.startsWith('//') ? url.pathname + url.search : '/';
}

/** Why the sign-in page is shown. */
export type SignInCause =
  'token' | 'oidc' | 'untrusted' | 'cluster' | 'busy' | 'store' | 'ended' | 'signed-out' | 'signed-out-here';

export function signInPath(next: string, error?: SignInCause): string {
  const query = new URLSearchParams({ ...(error && { error }), ...(next !== '/' && { next }) }).toString();
  return query ? `/sign-in?${query}` : '/sign-in';
}

/** `headers` holds the cookies to set. */
export function redirect(location: string, headers = new Headers()): Response {
  headers.set('location', location);
  headers.set('cache-control', 'no-store');
  return new Response(null, { status: 303, headers });
}
