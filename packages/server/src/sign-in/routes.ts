import { type Backend, explain, LOCAL } from '@berth/api';
import { messageOf } from '@berth/kube';
import type { IronSession } from 'iron-session';
import type { Config } from '../config.ts';
import type { Handlers } from '../handlers.ts';
import { localPath, redirect, signInPath } from '../http/redirect.ts';
import { refuseRequest } from '../http/refusal.ts';
import type { Oidc, OidcChecks, Tokens } from './oidc.ts';
import type { Sessions } from './sessions.ts';

interface Attempt {
  checks: OidcChecks;
  next: string;
}

const ATTEMPT_SECONDS = 600;
/** It goes into a cookie, which must stay small. */
const LONGEST_NEXT = 800;

/** The routes under /auth. */
export function authHandler({
  config,
  backend,
  sessions,
}: {
  config: Config;
  backend: Backend;
  sessions: Sessions;
}): Handlers['auth'] {
  const { log, users } = backend;

  /** Starts a session if the cluster accepts the token. */
  async function admit(
    request: Request,
    tokens: Tokens,
    next: string,
    refused: 'token' | 'untrusted',
  ): Promise<Response> {
    const credential = sessions.credentialFor(tokens.token ?? '');
    if (!credential) return redirect(signInPath(next, refused));
    if (credential.token === LOCAL) return redirect(next, await sessions.begin(request, {}));
    try {
      log.info({ user: (await users.for(credential).identity()).username }, 'signed in');
    } catch (error) {
      const code = explain(error)?.code;
      if (code === 'UNAUTHORIZED' || code === 'FORBIDDEN') return redirect(signInPath(next, refused));
      log.warn({ error: messageOf(error) }, 'could not check a token');
      return redirect(signInPath(next, code === 'TOO_MANY_REQUESTS' ? 'busy' : 'cluster'));
    }
    try {
      return redirect(next, await sessions.begin(request, tokens));
    } catch (error) {
      log.warn({ error: messageOf(error) }, 'could not start a session');
      return redirect(signInPath(next, 'store'));
    }
  }

  async function withToken(request: Request): Promise<Response> {
    const form = new URLSearchParams(await request.text());
    // As pasted: perhaps with its scheme, or wrapped by a terminal.
    const token = (form.get('token') ?? '').replace(/^\s*Bearer\s/i, '').replaceAll(/\s/g, '');
    return admit(request, { token }, localPath(form.get('next')), 'token');
  }

  async function signOut(request: Request): Promise<Response> {
    const { headers, isRecorded } = await sessions.end(request);
    return redirect(signInPath('/', isRecorded ? 'signed-out' : 'signed-out-here'), headers);
  }

  const attemptOf = (request: Request, response: Headers): Promise<IronSession<Attempt>> =>
    sessions.cookie<Attempt>(request, response, 'oidc', ATTEMPT_SECONDS);

  async function toProvider(request: Request, oidc: Oidc): Promise<Response> {
    const { url, checks } = await oidc.begin();
    const response = new Headers();
    const next = localPath(new URL(request.url).searchParams.get('next'));
    await Object.assign(await attemptOf(request, response), {
      checks,
      next: next.length > LONGEST_NEXT ? '/' : next,
    }).save();
    return redirect(url, response);
  }

  async function fromProvider(request: Request, oidc: Oidc): Promise<Response> {
    const { checks, next = '/' } = await attemptOf(request, new Headers());
    if (!checks) throw new Error('The sign-in was not started in this browser, or took too long');
    return admit(request, await oidc.finish(new URL(request.url).search, checks), next, 'untrusted');
  }

  function oidcFailed(error: unknown): Response {
    const { error: code, cause } = error as { error?: string; cause?: { code?: string } };
    log.warn({ error: messageOf(error), code: code ?? cause?.code }, 'an OIDC sign-in failed');
    return redirect(signInPath('/', 'oidc'));
  }

  return async (request) => {
    const { oidc } = sessions;
    const route = `${request.method} ${new URL(request.url).pathname}`;
    if (route === 'POST /auth/token') return refuseRequest(config, request) ?? withToken(request);
    if (route === 'POST /auth/sign-out') return refuseRequest(config, request) ?? signOut(request);
    if (oidc && route === 'GET /auth/oidc') return toProvider(request, oidc).catch(oidcFailed);
    if (oidc && route === 'GET /auth/callback') return fromProvider(request, oidc).catch(oidcFailed);
    return new Response('Not found\n', { status: 404 });
  };
}
