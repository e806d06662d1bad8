import { STATUS_CODES } from 'node:http';
import { SourceFailure } from './failure.ts';

const CERTIFICATE_FAULTS: Record<string, string> = {
  CERT_HAS_EXPIRED: 'has expired',
  CERT_NOT_YET_VALID: 'is not valid yet',
  ERR_TLS_CERT_ALTNAME_INVALID: 'is for another name',
};

const NETWORK_FAULTS: Record<string, string> = {
  ENOTFOUND: 'has no address in DNS',
  EAI_AGAIN: 'could not be looked up in DNS',
  ECONNREFUSED: 'refused the connection',
  ECONNRESET: 'closed the connection',
  EPROTO: 'does not speak TLS on that port',
};

const STATUS_ADVICE: Record<number, string> = {
  401: ' Check the token in tokenSecretRef or headers.',
  403: ' Check the token in tokenSecretRef or headers.',
  404: ' Check the URL.',
};

/** Only an error's code is used: its message may quote the URL. */
export function explainError(error: unknown, host: string): SourceFailure {
  if (error instanceof SourceFailure) return error;
  const { code = 'unknown error' } = error as NodeJS.ErrnoException;
  if (/CERT|UNABLE_TO_VERIFY|INVALID_CA|INVALID_PURPOSE/.test(code)) {
    const fault = CERTIFICATE_FAULTS[code] ?? `is not trusted (${code}). For a private authority, set caSecretRef`;
    return new SourceFailure('CertificateRejected', `The certificate of ${host} ${fault}.`);
  }
  return new SourceFailure('FetchFailed', `${host} ${NETWORK_FAULTS[code] ?? `could not be read (${code})`}.`);
}

export function explainStatus(status: number, host: string, advice = STATUS_ADVICE): SourceFailure {
  const answer = `${status} ${STATUS_CODES[status] ?? ''}`.trim();
  return new SourceFailure('FetchFailed', `${host} answered ${answer}.${advice[status] ?? ''}`);
}
