import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { type Election, type ElectionOptions, electLeader, type KubeClient, type Logger } from '@berth/kube';
import type { Config } from './config.ts';

export type Leadership = Election;

/** Without a Lease this process is the only replica, and leads at once. */
export function startLeadership(
  { client, lease, log }: { client: KubeClient; lease: Config['lease']; log: Logger },
  lead: ElectionOptions['lead'],
): Leadership {
  // A restarted container has the same host name, but must not take its predecessor's lease for its own.
  if (lease) return electLeader({ client, lease, log, lead, identity: `${hostname()}_${randomUUID()}` });
  const work = lead(client);
  return { isLeader: () => true, stop: () => work.stop() };
}
