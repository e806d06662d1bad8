// Members keep their scripts through an upgrade, until their database is updated.
import type { Application } from '@berth/application';
import type { Pod } from '@berth/kube';
import { parseJson } from '@berth/plan';
import type { AgentReport } from '../../messages/member.ts';

interface PatroniStatus {
  pending_restart: boolean;
  tags: Partial<Record<`berth_${'secret' | 'login' | 'major' | 'parameters' | 'restarted'}`, string>>;
}

/** A member of release 0.1 reports in Patroni's tags. This is that report in today's form. */
export function migratedReport({ metadata }: Pod): AgentReport | undefined {
  const { tags, pending_restart } = parseJson<PatroniStatus>(metadata.annotations?.status);
  if (!tags?.berth_secret) return undefined;
  const { berth_secret: secret, berth_login: login, berth_major: major, berth_restarted: restarted } = tags;
  return { secret, login, major, restarted, parameters: tags.berth_parameters, pendingRestart: pending_restart };
}

/** Whether the spec asks for something that the agent of release 0.1 can't do. */
export const needsCurrentAgent = ({ database }: Application): boolean =>
  !!(database.archive ?? database.maxDisksize ?? database.roles ?? database.extensions) || !!database.pooler;
