import { isIP } from 'node:net';
import { TRPC_ERROR_CODES_BY_KEY } from '@trpc/server/rpc';
import type { Config } from '../config.ts';

const LARGEST_BODY = 4 * 1024 * 1024;

const CODES = { 403: 'FORBIDDEN', 411: 'BAD_REQUEST', 413: 'PAYLOAD_TOO_LARGE' } as const;

/** The API's callers get tRPC's shape of an error, and a browser gets text. */
function refuse({ url }: Request, status: keyof typeof CODES, message: string): Response {
  if (!new URL(url).pathname.startsWith('/api/'))
    return new Response(`${message}\n`, { status, headers: { 'content-type': 'text/plain; charset=utf-8' } });
  const code = CODES[status];
  const error = { message, code: TRPC_ERROR_CODES_BY_KEY[code], data: { code, httpStatus: status } };
  return Response.json({ error }, { status });
}

/**
 * Prevents DNS rebinding: a page on any name that resolves to this machine would be same-origin. An IP address is safe.
 */
export function refuseHost({ auth, host, publicUrl }: Config, request: Request): Response | undefined {
  if (auth.mode !== 'local') return undefined;
  const name = URL.parse(`http://${request.headers.get('host')}`)?.hostname ?? '';
  const isOurs = isIP(name.replace(/^\[(.*)\]$/, '$1')) > 0 || ['localhost', host, publicUrl?.hostname].includes(name);
  return isOurs
    ? undefined
    : refuse(request, 403, 'Berth does not answer to this host name. Set BERTH_PUBLIC_URL to allow it.');
}

/** Prevents CSRF. Browsers send Origin or Sec-Fetch-Site. Scripts send neither, and have no one else's cookies. */
function refuseOrigin({ publicUrl }: Config, request: Request): Response | undefined {
  const { headers } = request;
  const origin = headers.get('origin');
  const isOurs = origin === null || origin === publicUrl?.origin || URL.parse(origin)?.host === headers.get('host');
  const site = headers.get('sec-fetch-site') ?? 'none';
  return isOurs && ['same-origin', 'none'].includes(site)
    ? undefined
    : refuse(request, 403, 'Requests from other origins are refused.');
}

function refuseBody(request: Request): Response | undefined {
  const { headers } = request;
  if (headers.has('transfer-encoding')) return refuse(request, 411, 'Send the body with a Content-Length.');
  return Number(headers.get('content-length')) > LARGEST_BODY
    ? refuse(request, 413, 'A request can be at most 4 MiB.')
    : undefined;
}

/** For everything that reads data or changes something. */
export function refuseRequest(config: Config, request: Request): Response | undefined {
  return refuseHost(config, request) ?? refuseOrigin(config, request) ?? refuseBody(request);
}
