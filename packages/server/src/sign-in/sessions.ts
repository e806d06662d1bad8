import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import { type Credential, LOCAL } from '@berth/api';
import type { Logger } from '@berth/kube';
import { getIronSession, type IronSession, webCookies } from 'iron-session';
import type { Config } from '../config.ts';
import { Oidc, type Tokens } from './oidc.ts';
import type { SignOuts } from './sign-outs.ts';
import { StoredTokens } from './stored-tokens.ts';
import type { TokenStore } from './token-stores.ts';

/** What the cookie holds. A local session has no token: having the cookie is the proof. */
interface Session extends Omit<Tokens, 'refreshToken'> {
  /** Finds and decrypts the tokens, if they are stored instead of being in the cookie. */
  key?: string;
  endsAt: number;
  id: string;
}

const SESSION_SECONDS = 12 * 3600;
/** ingress-nginx allows 4 KB for all of a response's headers, and encryption adds a third. */
const LONGEST_COOKIE_TOKEN = 1500;
/** While the store doesn't answer, requests get a 503 and the session goes on. */
const UNAVAILABLE: Tokens = { token: 'unavailable', refreshToken: '', expiresAt: 0 };

const digest = (text: string): Buffer => hash('sha256', text, 'buffer');

/** A session is an encrypted cookie. Sign-outs, and tokens that are large or get renewed, are stored for all replicas. */
export class Sessions {
  readonly oidc: Oidc | undefined;
  readonly #config: Config;
  readonly #signOuts: SignOuts;
  readonly #stored: StoredTokens;

  constructor(config: Config, { signOuts, tokens }: { signOuts: SignOuts; tokens: TokenStore }, log: Logger) {
    this.#signOuts = signOuts;
    this.#config = config;
    this.oidc = config.auth.mode === 'kubernetes' && config.auth.oidc ? new Oidc(config.auth.oidc, log) : undefined;
    this.#stored = new StoredTokens(tokens, this.oidc, log);
  }

  /** An encrypted, HttpOnly cookie. Its changes go to `response`. */
  cookie<T extends object>(request: Request, response: Headers, purpose: string, ttl: number): Promise<IronSession<T>> {
    const { auth } = this.#config;
    const secure = this.#isSecure(request);
    return getIronSession<T>(webCookies(request, response), {
      cookieName: this.#cookieName(request, purpose),
      password: digest(`${purpose} ${auth.mode === 'local' ? auth.token : auth.sessionSecret}`).toString('hex'),
      ttl,
      chunk: true,
      cookieOptions: { httpOnly: true, sameSite: 'lax', secure },
    });
  }

  /** The headers that start a session. It throws if the tokens can't be stored. */
  async begin(request: Request, tokens: Tokens): Promise<Headers> {
    const response = new Headers();
    const session = await this.#open(request, response);
    // Signing in again keeps the ID, so that the next sign-out also ends the earlier cookie.
    const id = (await this.#hasEnded(session)) ? randomBytes(12).toString('base64url') : session.id;
    const [earlier, endsAt] = [session.key, Date.now() + SESSION_SECONDS * 1000];
    const isStored = !!tokens.refreshToken || (tokens.token?.length ?? 0) > LONGEST_COOKIE_TOKEN;
    const key = isStored ? randomBytes(32).toString('base64url') : undefined;
    if (key) await this.#stored.add(key, tokens, endsAt);
    const { token, expiresAt }: Tokens = key ? {} : tokens;
    Object.assign(session, { id, key, endsAt, token, expiresAt });
    await session.save();
    if (earlier) await this.#stored.remove(earlier);
    return response;
  }

  /** The headers that remove the cookie, and whether every replica now refuses a copy of it. */
  async end(request: Request): Promise<{ headers: Headers; isRecorded: boolean }> {
    const headers = new Headers();
    const session = await this.#open(request, headers);
    const isRecorded = !session.id || (await this.#signOuts.add(session.id, Date.now() + SESSION_SECONDS * 1000));
    if (session.key) await this.#stored.remove(session.key);
    session.destroy();
    return { headers, isRecorded };
  }

  /** Whether the request has a session's cookie, valid or not. */
  hasCookie(request: Request): boolean {
    return request.headers.get('cookie')?.includes(this.#cookieName(request, 'session')) ?? false;
  }

  /** A Kubernetes token is taken as it is: the API server judges it. */
  credentialFor(token: string): Credential | undefined {
    const { auth } = this.#config;
    if (auth.mode === 'kubernetes') return { token };
    return timingSafeEqual(digest(token), digest(auth.token)) ? { token: LOCAL } : undefined;
  }

  async isPresented(request: Request): Promise<boolean> {
    const credential = await this.credentialOf(request);
    return credential !== undefined && (credential.renewable || Date.now() < (credential.expiresAt ?? Infinity));
  }

  /** From the bearer token, or else the cookie. */
  async credentialOf(request: Request): Promise<Credential | undefined> {
    const bearer = /^Bearer +(\S+)$/i.exec(request.headers.get('authorization') ?? '')?.[1];
    if (bearer) return this.credentialFor(bearer);

    const session = await this.#open(request, new Headers());
    const { endsAt = 0 } = session;
    const isSignedOut = (): Promise<boolean> => this.#hasEnded(session);
    if (await isSignedOut()) return undefined;
    if (this.#config.auth.mode === 'local') return { token: LOCAL, expiresAt: endsAt, isSignedOut };
    const tokens: Tokens = session.key
      ? ((await this.#stored.get(session.key)) ?? UNAVAILABLE)
      : { token: session.token, expiresAt: session.expiresAt };
    const { token, refreshToken, expiresAt = endsAt } = tokens;
    if (!token) return undefined;
    return { token, expiresAt: Math.min(expiresAt, endsAt), renewable: refreshToken !== undefined, isSignedOut };
  }

  async #hasEnded({ id, endsAt = 0 }: Partial<Session>): Promise<boolean> {
    return !id || endsAt <= Date.now() || this.#signOuts.has(id, endsAt);
  }

  #isSecure(request: Request): boolean {
    return this.#config.publicUrl?.protocol === 'https:' || request.headers.get('x-forwarded-proto') === 'https';
  }

  /** Cookies ignore ports, and several local Berths may run side by side. */
  #cookieName(request: Request, purpose: string): string {
    const { auth, port } = this.#config;
    return `${this.#isSecure(request) ? '__Host-' : ''}berth-${purpose}${auth.mode === 'local' ? `-${port}` : ''}`;
  }

  #open(request: Request, response: Headers): Promise<IronSession<Session>> {
    return this.cookie<Session>(request, response, 'session', SESSION_SECONDS);
  }
}
