import { GROUP, type MemberStatus } from '@berth/application';
import type { Pod, StatefulSet } from '@berth/kube';
import { containerStatus, isPodReady, parseJson } from '@berth/plan';
import { ordinalOf, POSTGRES_CONTAINER, RESTART_ANNOTATION, SETTINGS_ANNOTATION, SETUP_ANNOTATION } from '../layout.ts';
import type { GenerationReport } from '../messages/data.ts';
import type { AgentReport } from '../messages/member.ts';
import { migratedReport } from '../state/migrations/members.ts';
import { IDENTITY_ANNOTATION } from './cloud-identity.ts';
import { type PatroniState } from './patroni-state.ts';

const REPORT = `${GROUP}/report`;
const GENERATIONS = `${GROUP}/generations`;

/** The pod annotation that Patroni writes. */
interface PatroniStatus {
  state: string;
  role: string;
  replication_state: string;
  timeline: number;
  xlog_location: number;
}

export interface Member extends MemberStatus {
  pod: Pod;
  ordinal: number;
  /** Its container runs. */
  running: boolean;
  /** Ready, and either the primary or streaming from it and close behind. */
  healthy: boolean;
  /** It is stopping because of a drain, a preemption or its node's shutdown. */
  evicted: boolean;
  /** Postgres's timeline, which every promotion raises. */
  timeline?: number;
  /** Its volume holds no database. */
  empty: boolean;
  /** Why its pod differs from the template: `setup` when only a newer Berth is the cause. */
  outdated?: 'spec' | 'setup';
  /** The value of its restart annotation. */
  restartRequest: string;
  report: AgentReport;
  /** Empty for a member of an earlier set-up, which has no supervisor. */
  generations: Partial<GenerationReport>;
}

const MOST_LAG_BYTES = 16 * 1024 * 1024;

const patroniStatus = (pod?: Pod): Partial<PatroniStatus> => parseJson(pod?.metadata.annotations?.status);

const isEvicted = ({ metadata, status }: Pod): boolean =>
  !!metadata.deletionTimestamp &&
  !!status?.conditions?.some(({ type, status }) => type === 'DisruptionTarget' && status === 'True');

function podState(pod: Pod): string {
  if (pod.metadata.deletionTimestamp) return 'stopping';
  const waiting = containerStatus(pod, POSTGRES_CONTAINER)?.state?.waiting?.reason;
  return waiting ?? (pod.status?.phase === 'Running' ? 'starting' : 'pending');
}

function outdatedBy({ metadata }: Pod, statefulSet: StatefulSet | undefined): Member['outdated'] {
  if (metadata.labels?.['controller-revision-hash'] === statefulSet?.status?.updateRevision) return undefined;
  const isCurrent = (key: string): boolean =>
    metadata.annotations?.[key] === statefulSet?.spec?.template.metadata?.annotations?.[key];
  const hasIdentity = !metadata.annotations?.[IDENTITY_ANNOTATION] || isCurrent(IDENTITY_ANNOTATION);
  return hasIdentity && isCurrent(SETTINGS_ANNOTATION) && !isCurrent(SETUP_ANNOTATION) ? 'setup' : 'spec';
}

/** The StatefulSet's own pods, in order. Those of an earlier one may still be stopping. */
export function readMembers(pods: Pod[], statefulSet: StatefulSet | undefined, store: PatroniState): Member[] {
  const own = pods.filter(({ metadata }) =>
    metadata.ownerReferences?.some(({ uid }) => uid === statefulSet?.metadata.uid),
  );
  const walEnd = patroniStatus(own.find(({ metadata }) => metadata.name === store.leader)).xlog_location ?? 0;
  const members = own.map((pod): Member => {
    const { name, annotations = {}, deletionTimestamp } = pod.metadata;
    const { state, role, replication_state, timeline, xlog_location = 0 } = patroniStatus(pod);
    const report = migratedReport(pod) ?? parseJson<AgentReport>(annotations[REPORT]);
    // The status annotation of a dead or frozen member is stale.
    const running = !deletionTimestamp && containerStatus(pod, POSTGRES_CONTAINER)?.state?.running !== undefined;
    const ready = isPodReady(pod) && state === 'running' && !report.hanging;
    const isPrimary = name === store.leader && role === 'primary';
    const standby = store.synchronous.includes(name) ? 'synchronous' : 'standby';
    const published = state === 'running' ? (ready ? (replication_state ?? state) : 'not ready') : state;
    return {
      name,
      pod,
      running,
      ready,
      report,
      timeline,
      generations: parseJson(annotations[GENERATIONS]),
      evicted: isEvicted(pod),
      ordinal: ordinalOf(name),
      role: isPrimary ? 'primary' : role === 'replica' ? standby : 'unknown',
      state: (running && published) || podState(pod),
      healthy: ready && (isPrimary || (replication_state === 'streaming' && walEnd - xlog_location <= MOST_LAG_BYTES)),
      empty: running && role === 'uninitialized',
      outdated: outdatedBy(pod, statefulSet),
      restartRequest: annotations[RESTART_ANNOTATION] ?? '',
    };
  });
  return members.sort((a, b) => a.ordinal - b.ordinal);
}

export const primaryOf = (members: Member[]): Member | undefined =>
  members.find(({ role, ready }) => role === 'primary' && ready);
