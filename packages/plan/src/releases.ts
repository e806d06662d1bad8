import { LABELS, type Release, type ReleaseContent, type ReleaseState, withoutReplicas } from '@berth/application';
import type { KubeObject } from '@berth/kube';
import { digest } from './stamp.ts';

/** The Application's releases. A reconcile resolves them once, so that all parts agree on which one runs. */
export interface History {
  /** Newest first. The first is the spec's, also while it has no record yet. */
  releases: [Release, ...Release[]];
  isRecorded: boolean;
  /** The one that the processes are given. Absent until the first release's command has succeeded. */
  current?: Release;
  /** A failed release is being replaced by `current`. */
  isReturning: boolean;
  /** Records or Jobs of a deleted Application of this name are still there, and nothing may be taken from them. */
  hasLeftovers: boolean;
}

export interface NewConfig extends Pick<ReleaseState, 'author' | 'rolledBackTo' | 'configChange'> {
  snapshot: string;
}

export const releaseDigest = (content: ReleaseContent): string => digest(withoutReplicas(content));

export const releaseOf = (object: KubeObject | undefined): number =>
  Number(object?.metadata.annotations?.[LABELS.release]) || 0;
