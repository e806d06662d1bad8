import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { unescape } from 'node:querystring';
import { type AllowList, isLoopback } from './address-rules.ts';
import { ACCEPT_ENCODING, readBody } from './body.ts';
import { connect } from './connect.ts';
import { explainError, explainStatus } from './explain.ts';
import { SourceFailure } from './failure.ts';
import { HTTP_LIMITS } from './limits.ts';
import { resolveAllowed } from './resolve.ts';

export interface FetchRequest {
  url: string;
  allowed: AllowList;
  token?: string;
  /** In lower case. Like the token, they go to the URL's own origin alone. */
  headers?: Record<string, string>;
  /** The headers or the body hold a secret. */
  isSecret?: boolean;
  /** JSON to post. No redirect is then followed. */
  body?: object;
  /** What to say of a status, in place of the usual advice. */
  advice?: Record<number, string>;
  /** An additional CA certificate to trust, in PEM. */
  ca?: string;
  /** Of the last answer. */
  etag?: string;
  signal?: AbortSignal;
  timeoutMs?: number;
}

export type FetchResult = { body: Buffer; etag?: string } | 'not modified';

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

function parseUrl(text: string, base?: URL): URL {
  const url = URL.parse(text, base?.href);
  const what = base ? `The redirect from ${base.host}` : 'The source';
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') {
    throw new SourceFailure('InvalidSource', `${what} is no valid http or https URL.`);
  }
  if (base?.protocol === 'https:' && url.protocol === 'http:') {
    throw new SourceFailure('InvalidSource', `${what} leads from https to http, which is refused.`);
  }
  return url;
}

function authorization(source: URL, token: string | undefined): string | undefined {
  if (token !== undefined) return `Bearer ${token}`;
  if (!source.username && !source.password) return undefined;
  return `Basic ${Buffer.from(unescape(`${source.username}:${source.password}`)).toString('base64')}`;
}

async function send(url: URL, source: URL, request: FetchRequest, signal: AbortSignal): Promise<IncomingMessage> {
  const { token, headers, body, etag, ca } = request;
  const addresses = await resolveAllowed(url, request.allowed);
  signal.throwIfAborted();
  const isPrivate = url.protocol === 'https:' || addresses.every(({ address }) => isLoopback(address));
  if ((token !== undefined || request.isSecret) && url === source && !isPrivate)
    throw new SourceFailure('InvalidSource', 'A token is only sent over https, or to a loopback address.');
  const credentials = authorization(source, token);
  const own = url.origin === source.origin && { ...(credentials && { authorization: credentials }), ...headers };
  const all = {
    accept: 'application/json, application/yaml, text/plain, */*;q=0.1',
    ...own,
    'accept-encoding': ACCEPT_ENCODING,
    ...(etag && { 'if-none-match': etag }),
  };
  return connect(url, { addresses, signal, body, ca, headers: all });
}

async function follow(source: URL, request: FetchRequest, signal: AbortSignal): Promise<FetchResult> {
  let url = source;
  for (let redirects = 0; redirects <= HTTP_LIMITS.redirects; redirects++) {
    const { host } = url;
    const response = await send(url, source, request, signal).catch((error: unknown) => {
      throw explainError(error, host);
    });
    const { statusCode = 0, headers } = response;
    try {
      if (statusCode === 200) return { body: await readBody(response), etag: headers.etag };
      if (statusCode === 304 && request.etag) return 'not modified';
      if (!REDIRECTS.has(statusCode) || !headers.location || request.body)
        throw explainStatus(statusCode, host, request.advice);
      url = parseUrl(headers.location, url);
    } finally {
      response.destroy();
    }
  }
  throw new SourceFailure('FetchFailed', `${source.host} redirects more than ${HTTP_LIMITS.redirects} times.`);
}

/** Gives the document at a URL, or throws a SourceFailure. */
export async function fetchDocument(request: FetchRequest): Promise<FetchResult> {
  const { timeoutMs = HTTP_LIMITS.timeoutMs } = request;
  const source = parseUrl(request.url);
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), timeoutMs);
  const signal = AbortSignal.any(request.signal ? [deadline.signal, request.signal] : [deadline.signal]);
  // A DNS look-up takes no signal, hence the race.
  const late = once(signal, 'abort').then((): never => {
    throw new SourceFailure('FetchFailed', `${source.host} gave no whole answer within ${timeoutMs / 1000} s.`);
  });
  try {
    return await Promise.race([late, follow(source, request, signal)]);
  } finally {
    clearTimeout(timer);
    deadline.abort();
  }
}
