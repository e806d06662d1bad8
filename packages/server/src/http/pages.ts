import { LOCAL } from '@berth/api';
import type { Config } from '../config.ts';
import type { Handlers } from '../handlers.ts';
import type { Sessions } from '../sign-in/sessions.ts';
import { localPath, redirect, signInPath } from './redirect.ts';
import { refuseHost } from './refusal.ts';

/** Pages hold no data, which all comes through the API. This sends people to sign in before they see an empty one. */
export function pageGuard({ config, sessions }: { config: Config; sessions: Sessions }): Handlers['guardPage'] {
  return async (request) => {
    const refusal = refuseHost(config, request);
    if (refusal) return refusal;

    const url = new URL(request.url);
    const token = url.searchParams.get('token');
    url.searchParams.delete('token');
    const here = localPath(url.pathname + url.search);
    // The printed link. The redirect takes the token out of the address bar.
    if (token !== null && config.auth.mode === 'local') {
      if (sessions.credentialFor(token)?.token !== LOCAL) return redirect(signInPath(here, 'token'));
      return redirect(here, await sessions.begin(request, {}));
    }
    return url.pathname === '/sign-in' || (await sessions.isPresented(request))
      ? undefined
      : redirect(signInPath(here, sessions.hasCookie(request) ? 'ended' : undefined));
  };
}
