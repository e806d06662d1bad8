import { GROUP, LABELS, parseQuantity } from '@berth/application';
import type { KubeObject, PersistentVolumeClaim } from '@berth/kube';
import type { Step } from '@berth/plan';
import { RESTART_ANNOTATION } from '../layout.ts';
import type { Observed } from '../observe.ts';
import { requestedSize, type Storage } from './claims.ts';
import type { MemberStep } from './steps.ts';

/** Poll: a new WAL position triggers no reconcile, and kubelet may need a second pod update to refresh the Secret. */
export const POLL_MS = 2000;

const SECRET_REFRESH = `${GROUP}/secret`;

export const memberWrites = ({ replace, restart }: MemberStep): Step[] => [
  ...(replace ? [{ delete: replace.pod }] : []),
  ...(restart ? [{ annotate: restart.member.pod, key: RESTART_ANNOTATION, value: restart.token, recorded: true }] : []),
];

/**
 * Takes a primary that was lost with its node out of the Service. Its successor does that too, unless it has an earlier
 * set-up. The timelines tell which is which even if the cache of the leader lock is behind.
 */
export function formerPrimaryWrites({ members, store }: Observed): Step[] {
  const current = members.find(({ name }) => name === store.leader)?.timeline ?? 0;
  return members
    .filter(({ pod, timeline = current }) => pod.metadata.labels?.[LABELS.role] === 'primary' && timeline < current)
    .map(({ pod }) => ({ unlabel: pod, key: LABELS.role }));
}

/** kubelet refreshes a mounted Secret about once a minute, and at once when its pod changes. */
export function secretRefreshes(
  { members, now }: Observed,
  revision: string,
  orders: string,
  setup: string,
): { isAwaited: boolean; steps: Step[] } {
  const behind = members.filter(
    ({ running, report: { secret = revision, recovery, setup: read = setup } }) =>
      running && (secret !== revision || (recovery?.revision ?? orders) !== orders || read !== setup),
  );
  const value = `${revision}${orders}${setup}.${Math.floor(now / (2 * POLL_MS))}`;
  const due = behind.filter(({ ready, pod }) => ready && pod.metadata.annotations?.[SECRET_REFRESH] !== value);
  return { isAwaited: behind.length > 0, steps: due.map(({ pod }) => ({ annotate: pod, key: SECRET_REFRESH, value })) };
}

/** Expands the claim. It is a step, so that a StorageClass that can't expand volumes blocks no other write. */
export function expansionSteps(claim: PersistentVolumeClaim | undefined, { size }: Storage): Step[] {
  if (claim?.status?.phase !== 'Bound' || parseQuantity(requestedSize(claim)) >= parseQuantity(size)) return [];
  const edit = ({ spec, ...live }: PersistentVolumeClaim): KubeObject & Pick<PersistentVolumeClaim, 'spec'> => ({
    ...live,
    spec: { ...spec, resources: { ...spec?.resources, requests: { storage: size } } },
  });
  return [{ update: claim, edit }];
}
