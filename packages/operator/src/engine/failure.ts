import { maskLiterals } from '@berth/application';
import { isKubeError, type KubeObject, messageOf, type PersistentVolumeClaim } from '@berth/kube';
import { DamagedState, type Failure } from '@berth/plan';

const LONGEST_MESSAGE = 1000;

const nameOf = ({ kind, metadata }: KubeObject): string => `${kind} ${metadata.name}`;

export const nameConflict = (object: KubeObject): Failure => ({
  state: 'stalled',
  reason: 'NameConflict',
  message: `The ${nameOf(object)} already exists and is not this Application's, so Berth leaves it alone. Delete it, or use another name.`,
});

function explanation(error: unknown, object: KubeObject | undefined): string {
  // A validation error may quote the rejected values.
  if (isKubeError(error, 400, 422) && (object?.kind === 'Secret' || object?.kind === 'ConfigMap')) {
    const fields = error.status.details?.causes?.flatMap(({ field }) => field ?? []) ?? [];
    return fields.length > 0 ? `invalid ${fields.join(', ')}` : 'its content is invalid';
  }
  return maskLiterals(messageOf(error)).slice(0, LONGEST_MESSAGE);
}

/** Turns an error into a typed failure, so that no part reads its text. */
export function failureOf(error: unknown, object?: KubeObject): Failure {
  if (error instanceof DamagedState) return { state: 'stalled', reason: 'StateDamaged', message: error.message };
  const subject = object ? `the ${nameOf(object)}` : 'a request';
  const detail = explanation(error, object);
  if (isKubeError(error, 403) && detail.includes('support resize')) {
    const { storageClassName, resources } = (object as PersistentVolumeClaim).spec ?? {};
    const message = `The storage class ${storageClassName} can't grow volumes. Set its allowVolumeExpansion, or set the size back to ${resources?.requests?.storage}.`;
    return { state: 'stalled', reason: 'CannotGrow', message };
  }
  // A server-side apply answers a field that the schema lacks with a 500.
  if (isKubeError(error, 400, 403, 413, 422) || detail.includes('failed to create typed patch object')) {
    const reason = /exceeded quota|failed quota/.test(detail) ? 'QuotaExceeded' : 'Refused';
    return { state: 'stalled', reason, message: `The API server refused ${subject}: ${detail}` };
  }
  return {
    state: 'progressing',
    reason: 'Retrying',
    message: `Berth will try ${subject} again. It failed with: ${detail}`,
  };
}
