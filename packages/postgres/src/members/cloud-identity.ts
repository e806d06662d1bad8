import { GROUP } from '@berth/application';
import { digest } from '@berth/plan';

/** On a member's pod: a digest of `serviceAccountAnnotations`. A cloud acts on those only when a pod is created. */
export const IDENTITY_ANNOTATION = `${GROUP}/identity`;

export const identityDigest = (annotations: Record<string, string> = {}): string =>
  digest(Object.entries(annotations).sort(([a], [b]) => (a < b ? -1 : 1)));
