import { names } from '@berth/application';
import { kinds } from '@berth/kube';
import { type ConditionFinding, type Part, valueOf } from '@berth/plan';

/** cert-manager takes a minute or two to write the Secret of a new Ingress. */
const ISSUED_WITHIN_MS = 5 * 60_000;

interface Observed {
  isMissing?: boolean;
  /** For how much longer it may be being issued. */
  issuingMs?: number;
}

const missing = (name: string | undefined): ConditionFinding => ({
  reason: 'CertificateMissing',
  message: `The Secret ${name} of ingress.tlsSecretName is missing or has no tls.crt, so browsers refuse the URL. Create it, or correct the name.`,
});

/** An ingress controller serves its own certificate in the place of a missing one, and says nothing. */
export const certificatePart: Part<Observed> = {
  condition: 'CertificateReady',
  components: [],
  references: ({ ingress }) => [ingress?.tlsSecretName],
  observer: () => ({
    async observe({ name, ingress }, read) {
      if (!ingress?.tlsSecretName || valueOf(await read.secret(ingress.tlsSecretName), 'tls.crt')?.length) return {};
      const isIssued = Object.keys(ingress.annotations ?? {}).some((key) => key.startsWith('cert-manager.io/'));
      const createdAt = Date.parse(read.peek(kinds.ingress, names(name).ingress)?.metadata.creationTimestamp ?? '');
      const issuingMs = isIssued ? (createdAt || read.now) + ISSUED_WITHIN_MS - read.now : 0;
      return issuingMs > 0 ? { issuingMs } : { isMissing: true };
    },
  }),
  assume: () => ({}),
  plan: ({ ingress }, { isMissing, issuingMs }) => ({
    sequences: [],
    report: () => ({ degraded: isMissing ? [missing(ingress?.tlsSecretName)] : [], recheckMs: issuingMs }),
  }),
  effects: () => [],
};
