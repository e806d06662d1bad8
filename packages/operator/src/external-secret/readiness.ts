import type { ExternalSecret, ExternalSecretStatus } from '@berth/application';
import type { FailureReason } from '@berth/guarded-http';
import { progressing, type Readiness, stalled } from '@berth/plan';
import { MOUNT_PATH } from './render.ts';

const KEYS_NAMED = 5;

export const FETCHING = progressing('Fetching', 'Fetching the document.');
export const SUSPENDED = progressing('Suspended', 'Nothing is fetched while suspended.');

export function failing(
  { reason, message, since }: NonNullable<ExternalSecretStatus['failure']>,
  pods: string,
): Readiness {
  return stalled(reason as FailureReason, `${message} Failing since ${since}. ${pods}`);
}

export function synced(
  { inject }: ExternalSecret,
  { target, name, keys = [], fileOnlyKeys = [] }: ExternalSecretStatus,
): Readiness {
  let message = `The ${target} ${name} has ${keys.length} ${keys.length === 1 ? 'key' : 'keys'}.`;
  if (inject !== 'files' && fileOnlyKeys.length > 0) {
    const named = fileOnlyKeys.slice(0, KEYS_NAMED).join(', ') + (fileOnlyKeys.length > KEYS_NAMED ? ' and more' : '');
    const advice = inject === 'env' ? 'Set inject: both to get them as files.' : `Read them under ${MOUNT_PATH}.`;
    message += ` Values with a NUL or over 128 KiB can't be variables: ${named}. ${advice}`;
  }
  return { state: 'ready', reason: 'Synced', message };
}
