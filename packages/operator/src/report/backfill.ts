import { setImmediate } from 'node:timers/promises';
import {
  type ApplicationResource,
  applicationKind,
  type CurrentRevision,
  type HistoryRecorder,
  maskSpec,
} from '@berth/application';
import { type KubeClient, keyOf, type Logger } from '@berth/kube';
import { backgroundQueue } from '../background.ts';
import type { Caches } from '../cache/caches.ts';
import { outcomeOfUnseenDeletion } from '../data/deletion.ts';
import { reportDeletion } from './reporter.ts';

interface BackfillContext {
  client: KubeClient;
  caches: Caches;
  recorder: HistoryRecorder;
  log: Logger;
  /** Queues a reconcile that records the Application's health in the history. */
  requestHealthRecord(key: string): void;
}

/** Fills in the current revision's health if that never settled, and its fingerprints if they aren't of this key. */
function fillIn(context: BackfillContext, revision: CurrentRevision, { metadata, spec }: ApplicationResource): void {
  const { recorder } = context;
  if (metadata.generation !== revision.generation) return;
  if (!revision.hasSettledHealth) context.requestHealthRecord(keyOf(revision));
  if (revision.isFingerprinted) return;
  const masked = maskSpec(spec);
  recorder.updateRevision({
    ...revision,
    masked: { spec: masked, fingerprints: recorder.fingerprint(revision, spec, masked) },
  });
}

async function recordIfDeleted(context: BackfillContext, revision: CurrentRevision, foundAt: Date): Promise<void> {
  const { client, caches } = context;
  // The cache may be behind the leader that stored the revision.
  if ((await client.get(applicationKind, revision))?.metadata.uid === revision.uid) return;
  reportDeletion(context, revision, outcomeOfUnseenDeletion(caches, keyOf(revision)), foundAt);
}

/**
 * Compares the history with the Applications that exist when the operator starts, and records those that were deleted
 * while none ran. It retries while the history is unavailable, and blocks neither reconciles nor a stop.
 */
export function startHistoryBackfill(context: BackfillContext): { stop(): void } {
  const { caches, recorder, log } = context;
  const { namespaces } = caches.options;
  // Taken before any reconcile, so that a deletion is listed before the creation of a new Application of the same name.
  const startedAt = new Date();
  const present = new Map(caches.applications.list().map((resource) => [resource.metadata.uid, resource]));
  let isStopped = false;

  async function compare(): Promise<void> {
    let failure: unknown;
    for (const revision of await recorder.currentRevisions()) {
      if (isStopped) return;
      if (namespaces.length > 0 && !namespaces.includes(revision.namespace)) continue;
      const resource = present.get(revision.uid);
      if (resource) fillIn(context, revision, resource);
      else await recordIfDeleted(context, revision, startedAt).catch((error: unknown) => (failure ??= error));
      await setImmediate();
    }
    if (failure) throw failure;
    present.clear();
  }

  const queue = backgroundQueue(log, 'could not compare the history with the cluster yet', compare);
  queue.add('history');
  return {
    stop() {
      isStopped = true;
      void queue.stop();
    },
  };
}
