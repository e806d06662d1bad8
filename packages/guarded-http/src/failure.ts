export type FailureReason =
  'AddressRefused' | 'CertificateRejected' | 'FetchFailed' | 'InvalidDocument' | 'InvalidReference' | 'InvalidSource';

/**
 * Why a source gave no values. The message is shown and stored, so Berth always writes it itself: it never holds a
 * value, a URL's path or query, or a parser's or server's text.
 */
export class SourceFailure extends Error {
  readonly reason: FailureReason;

  constructor(reason: FailureReason, message: string) {
    super(message);
    this.reason = reason;
  }
}
