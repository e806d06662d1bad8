import { handlers } from '@berth/server/handlers';
import { type NextRequest, NextResponse } from 'next/server';
import { contentSecurityPolicy } from './csp.ts';

export async function proxy(request: NextRequest): Promise<Response> {
  const refusal = await handlers().guardPage(request);
  if (refusal) {
    // Next wants a whole URL here, and makes it relative again.
    const location = refusal.headers.get('location');
    if (location) refusal.headers.set('location', new URL(location, request.url).href);
    return refusal;
  }

  const nonce = btoa(crypto.randomUUID());
  const policy = contentSecurityPolicy(nonce);
  const headers = new Headers(request.headers);
  headers.set('x-nonce', nonce);
  headers.set('content-security-policy', policy);
  return NextResponse.next({ request: { headers }, headers: { 'content-security-policy': policy } });
}

// Pages only. The API and /auth do their own checks, and the rest is public.
export const config = { matcher: '/((?!api/trpc/|auth/|_next/static/|healthz$|readyz$|metrics$|icon.svg$).*)' };
