import { X509Certificate } from 'node:crypto';
import { createSecureContext, getCACertificates, type SecureContext } from 'node:tls';
import { SourceFailure } from './failure.ts';

// Cached, since loading the default CAs takes tens of milliseconds.
const contexts = new Map<string, SecureContext>();
const MOST_CONTEXTS = 32;

/** Trusts an additional CA, besides the default ones. */
export function contextWithCa(pem: string): SecureContext {
  const known = contexts.get(pem);
  if (known) return known;
  try {
    new X509Certificate(pem);
  } catch {
    throw new SourceFailure('InvalidReference', 'caSecretRef names no certificate in PEM.');
  }
  const context = createSecureContext({ ca: [...getCACertificates(), pem] });
  if (contexts.size >= MOST_CONTEXTS) contexts.clear();
  contexts.set(pem, context);
  return context;
}
