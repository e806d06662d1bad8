import { type Application, MAX_CLUSTER_SIZE, type Reason } from '@berth/application';
import { nextRequest, progressing, type Readiness } from '@berth/plan';
import { ordinalOf } from '../layout.ts';
import type { Observed } from '../observe.ts';
import { needsCurrentAgent } from '../state/migrations/members.ts';
import { isUpdateAsked } from './image.ts';
import { type Member, primaryOf } from './members.ts';

/** The next operation on the members. Each is safe by itself, so Berth may stop or restart between any two. */
export interface MemberStep {
  /** Why the cluster is not yet as asked. */
  progress?: Readiness;
  replace?: Member;
  restart?: { member: Member; token: string };
  switchover?: { leader: string; member: string };
  /** The member to which an evicted primary is handing over by itself. */
  successor?: string;
  /** Patroni switches over only to a synchronous standby, so for a while every standby may have to be synchronous. */
  allSynchronous?: boolean;
  /** `switchover` is the one that was requested. */
  switchoverHandled?: boolean;
}

const doing = (reason: Reason, message: string): MemberStep => ({ progress: progressing(reason, message) });

/** How many members to run. It never leaves out one that may hold the only copy of a commit. */
export function planSize(
  { database: { clustersize } }: Application,
  { members, store, statefulSet, claims, hasData }: Observed,
): number {
  const primary = primaryOf(members);
  if (!hasData || (primary && primary.ordinal < clustersize && !store.switchingTo)) return clustersize;
  const needed = [store.leader, store.lastLeader, ...store.synchronous].flatMap((name) => name ?? []);
  const candidates = store.lastLeader ? needed : [...needed, ...claims.map(({ metadata }) => metadata.name)];
  const sizes = [clustersize, statefulSet?.spec?.replicas ?? 0, ...candidates.map((name) => ordinalOf(name) + 1 || 0)];
  return Math.min(MAX_CLUSTER_SIZE, Math.max(...sizes));
}

function switchTo(primary: Member, candidates: Member[], why: MemberStep): MemberStep {
  const successor = candidates.find(({ role, healthy }) => role === 'synchronous' && healthy);
  return { ...why, switchover: successor && { leader: primary.name, member: successor.name } };
}

/**
 * Standbys restart before the primary, since they can't replay WAL with a lower max_connections than the primary's. For
 * the same reason a lowered value takes effect on them only once they have replayed the primary's restart, so they may
 * restart twice. A member restarts once in each situation, so a restart that doesn't help is never repeated.
 */
function parameterRestart(primary: Member, standbys: Member[], parametersDigest: string): MemberStep['restart'] {
  const once = (member: Member, stage: string): MemberStep['restart'] => {
    const token = `${parametersDigest}.${member.report.situation ?? stage}`;
    return member.restartRequest === token ? undefined : { member, token };
  };
  const inPlace = once(primary, 'primary');
  const ofPrimary = primary.report.pendingRestart ? inPlace : undefined;
  const due = standbys.filter(({ report }) => report.pendingRestart || ofPrimary);
  return due.map((member) => once(member, inPlace ? 'before' : 'after')).find(Boolean) ?? ofPrimary;
}

export function planStep(app: Application, observed: Observed, parametersDigest: string): MemberStep {
  const { members, store, statefulSet, claims } = observed;
  const { clustersize } = app.database;
  const isSettled = statefulSet?.status?.observedGeneration === statefulSet?.metadata.generation;
  if (!isSettled) return doing('Updating', 'The members are about to change.');
  const rolling = doing('Rolling', 'Members are restarting one by one, standbys first.');

  const needsSetup = ({ report }: Member): boolean =>
    isUpdateAsked(app, observed) || (needsCurrentAgent(app) && !!report.secret && !report.recovery);
  const isOutdated = (member: Member): boolean =>
    (member.outdated === 'spec' || (member.outdated === 'setup' && needsSetup(member))) && !losesData(member);
  // The only member's PersistentVolumeClaim is terminating, so replacing its pod would delete the data.
  const losesData = ({ name, ordinal }: Member): boolean =>
    name === store.leader &&
    members.length === 1 &&
    claims.some(({ metadata }) => metadata.deletionTimestamp && ordinalOf(metadata.name) === ordinal);

  // An outdated member that isn't ready is replaced first: it serves no one, and may need this very change, such as a
  // corrected image.
  const broken = members.find(
    (member) => isOutdated(member) && !member.ready && !member.pod.metadata.deletionTimestamp,
  );
  const primary = primaryOf(members);
  const isBeingCloned = broken?.state === 'creating replica' || broken?.state === 'restarting';
  if (broken && !isBeingCloned && (broken.name !== store.leader || !broken.running))
    return { ...rolling, replace: broken };
  if (!primary)
    return members.some(({ name, evicted }) => evicted && name === store.known.primary)
      ? { successor: store.switchingTo }
      : {};
  if (store.switchingTo)
    return {
      ...doing('SwitchingOver', `${store.switchingTo} is taking over as the primary.`),
      allSynchronous: primary.ordinal >= clustersize,
    };

  const standbys = members.filter((member) => member !== primary);
  const staying = standbys.filter(({ ordinal }) => ordinal < clustersize);
  if (primary.ordinal >= clustersize) {
    const why = doing('ScalingDown', 'A member that stays takes over as the primary, before the others stop.');
    return { ...switchTo(primary, staying, why), allSynchronous: true };
  }
  const asked = nextRequest(app, 'switchover');
  if (asked && asked.value !== store.switchoverHandled && clustersize > 1) {
    const step = switchTo(primary, staying, doing('SwitchingOver', 'Waiting for a synchronous standby to take over.'));
    if (step.switchover) return { ...step, switchoverHandled: true };
  }

  if (members.length > clustersize) return doing('ScalingDown', 'The members that are no longer wanted are stopping.');
  const isRestarting = members.some(({ restartRequest, report }) => restartRequest !== (report.restarted ?? ''));
  const restart = parameterRestart(primary, standbys, parametersDigest);
  const outdated = standbys.findLast(isOutdated) ?? (isOutdated(primary) ? primary : undefined);
  const healthy = members.filter((member) => member.healthy).length;
  const isSynchronous = clustersize === 1 || standbys.some(({ role }) => role === 'synchronous');
  if (healthy < clustersize || !isSynchronous || isRestarting) {
    if (outdated || restart || isRestarting) return rolling;
    const what =
      healthy < clustersize
        ? `${healthy} of ${clustersize} members are up and caught up.`
        : 'No standby is synchronous yet.';
    return doing('MembersCatchingUp', what);
  }
  if (outdated === primary && clustersize > 1) return switchTo(primary, staying, rolling);
  if (outdated) return { ...rolling, replace: outdated };
  // A member that has reported no parameters yet has just started with the current ones.
  if (members.some(({ report }) => report.parameters && report.parameters !== parametersDigest))
    return doing('Reloading', 'The members are loading the new parameters.');
  // A standby that still has the higher value of a lowered limit would keep it as the primary.
  const canHandOver = clustersize > 1 && !standbys.some(({ report }) => report.pendingRestart);
  if (restart?.member === primary && canHandOver) return switchTo(primary, staying, rolling);
  if (restart) return { ...rolling, restart };
  const behind = members.find(({ report }) => report.pendingRestart);
  return behind
    ? doing('Rolling', `${behind.name} still runs with an earlier value of a parameter. If that lasts, delete its pod.`)
    : {};
}
