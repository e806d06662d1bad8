import {
  type ApplicationResource,
  type Condition,
  type ConditionType,
  contentOf,
  findCondition,
  isSameRelease,
  SUSPENDED,
} from '@berth/application';
import type { Deployment } from '@berth/kube';
import { requestOf, requestProgress } from './action.ts';
import { type Asked, type Progress, UNSEEN } from './command.ts';
import { contradiction } from './deployments.ts';

/** These are about the spec. Other reasons of `Stalled` may still be about the pods of the release before. */
const REFUSALS = ['InvalidSpec', 'Refused', 'NameConflict'];
const PASSING = ['ConfigChanging', 'ConfigMissing'];
const FAILURES = ['ReleaseFailed', 'RolledBack', 'ReleaseCancelled'];

function currentCondition({ metadata, status }: ApplicationResource, type: ConditionType): Condition | undefined {
  const condition = findCondition(status, type);
  return condition?.observedGeneration === metadata.generation ? condition : undefined;
}

/** A release would go out by surprise, whenever someone resumes the Application. It may be what makes a spec valid. */
export const whyNoRelease = ({ spec }: ApplicationResource): string | undefined =>
  spec.suspend ? SUSPENDED : undefined;

export interface ReleaseWait {
  /** Absent if the user may not read them. */
  deployments?: Deployment[];
  /** It ends only with the release's watch. */
  throughWatch?: boolean;
}

/** What has become of the release in the spec that was written. Later edits that are no release, such as scaling, don't end it. */
export function releaseProgress(
  live: ApplicationResource,
  asked: Asked,
  { deployments, throughWatch }: ReleaseWait = {},
): Progress {
  const awaited = asked.resource;
  const { name, generation = 0 } = awaited.metadata;
  const stopped = (message: string): Progress => ({ state: 'stopped', message });
  if ((live.metadata.generation ?? 0) < generation) return UNSEEN;
  if (!isSameRelease(contentOf(live.spec), contentOf(awaited.spec)))
    return stopped('A newer release has replaced this one.');
  if (live.spec.suspend) return stopped(`${name} is suspended, so Berth changes nothing. Remove spec.suspend.`);
  const seen = live.status?.config?.observedVersion;
  const config = currentCondition(live, 'ConfigReady');
  // Until Berth has taken the change, a failure is that of the release before.
  const isRefused = config?.status === 'False' && !PASSING.includes(config.reason) && currentCondition(live, 'Stalled');
  const isBehind = asked.configVersion && (!seen || BigInt(seen) < BigInt(asked.configVersion));
  if (isBehind && !isRefused) return UNSEEN;

  // A retry makes no new generation, so the failure that it answers stands until Berth has taken it.
  const retry = requestOf(live, asked)?.phase;
  if (asked.request && (!retry || retry === 'Pending' || retry === 'Refused')) return requestProgress(live, asked);
  const [ready, released] = [currentCondition(live, 'Ready'), currentCondition(live, 'Released')];
  if (!ready) return UNSEEN;
  if (released && FAILURES.includes(released.reason)) {
    const { cause, cure } = live.status?.problems?.find(({ reason }) => reason === released.reason) ?? {};
    return { state: 'failed', message: cause ? `${cause} ${cure}` : released.message };
  }
  const refusal = live.status?.conditions?.find(({ reason }) => REFUSALS.includes(reason));
  if (refusal) return stopped(refusal.message);
  const { latest, lastGood, watchUntil } = live.status?.release ?? {};
  if (ready.status === 'True') {
    const message = deployments && contradiction(live, deployments);
    if (message) return { state: 'outdated', message };
    const out = `Release ${latest} is out, and ${name} is ready.`;
    const hasPods =
      live.status?.replicas || Object.values(live.status?.processes ?? {}).some((each) => each.readyReplicas);
    if (!throughWatch || lastGood === latest || !hasPods) return { state: 'done', message: out };
    return { state: 'waiting', message: `${out} It is watched${watchUntil ? ` until ${watchUntil}` : ''}.` };
  }
  if (currentCondition(live, 'Stalled') && released?.status === 'True')
    return { state: 'stalled', message: `Release ${latest} is out, but ${name} is not ready. ${ready.message}` };
  const pods = released?.reason === 'RollingOut' ? (['DeploymentReady', 'ProcessesReady'] as const) : [];
  const unready = [released, ready, ...pods.map((type) => currentCondition(live, type))].filter(
    (each) => each?.status === 'False',
  );
  return { state: 'waiting', message: [...new Set(unready.map((each) => each?.message))].join('\n') };
}
