import { setImmediate } from 'node:timers/promises';
import { isBerthActor, leafFields, type UndoneEdit } from '@berth/application';
import { compareSpecs, withFingerprints } from './compare.ts';
import type { Connection } from './database/connection.ts';
import { STORED_SPEC } from './revisions.ts';
import { isoTime, type StoredSpec, toStoredSpec } from './rows.ts';

export interface Edited extends StoredSpec {
  generation: number;
  at: string;
  actor?: string;
}

const REVISIONS_READ = 20;
const MOST_CHANGES = 20;
/** It scales an Application up and down all day. */
const AUTOSCALER = 'kube-controller-manager';

const isWithin = (leaf: string, path: string): boolean =>
  leaf === path || leaf.startsWith(`${path}.`) || leaf.startsWith(`${path}[`);

/** What the first revision set back, of edits made through Berth among the others. They come newest first. */
export async function findUndone([newest, ...earlier]: Edited[]): Promise<UndoneEdit | undefined> {
  const [previous] = earlier;
  if (!newest || !previous || isBerthActor(newest.actor) || newest.actor === AUTOSCALER) return undefined;
  const leavesOf = (revision: Edited): Map<string, string> => leafFields(withFingerprints(revision), 'spec');
  const [now, replaced] = [leavesOf(newest), leavesOf(previous)];
  /** The fields that the newest changed, each with the authors of its values since it last had today's. */
  const open = new Map(
    [...now.keys(), ...replaced.keys()]
      .filter((path) => now.get(path) !== replaced.get(path))
      .map((path) => [path, new Set<string>()]),
  );
  const undone = new Map<string, Set<string>>();
  let [later, laterLeaves] = [previous, replaced];
  for (const revision of earlier.slice(1)) {
    // Under another key, every hidden value would seem to have changed.
    if (open.size === 0 || revision.fingerprints?.keyId !== newest.fingerprints?.keyId) break;
    await setImmediate();
    const leaves = leavesOf(revision);
    for (const [path, authors] of open) {
      if (leaves.get(path) !== laterLeaves.get(path) && isBerthActor(later.actor)) authors.add(later.actor);
      // The value that was replaced is someone else's.
      else if (leaves.get(path) !== laterLeaves.get(path) && authors.size === 0) open.delete(path);
      if (leaves.get(path) === now.get(path) && open.delete(path)) undone.set(path, authors);
    }
    [later, laterLeaves] = [revision, leaves];
  }
  if (undone.size === 0) return undefined;
  const paths = [...undone.keys()];
  const changes = compareSpecs(previous, newest)
    .changes.values()
    .filter(({ path }) => paths.some((leaf) => isWithin(leaf, path)))
    .take(MOST_CHANGES)
    .toArray();
  const authors = [...new Set(undone.values().flatMap((each) => each))];
  const { generation, at, actor } = newest;
  return changes.length > 0 ? { generation, at, by: actor, authors, changes } : undefined;
}

/** What an Application's newest edit has undone, or the edit that made `generation`. An autoscaler's edits don't count. */
export async function readUndone(
  { db }: Connection,
  uid: string,
  generation?: number,
): Promise<UndoneEdit | undefined> {
  const newestFirst = { orderBy: { generation: 'desc' }, take: REVISIONS_READ } as const;
  const where = { uid, generation: { lte: generation } };
  const recent = await db.revision.findMany({ ...newestFirst, where, select: { generation: true, actor: true } });
  const newest = generation === undefined ? recent.find(({ actor }) => actor !== AUTOSCALER) : recent[0];
  if (!newest || isBerthActor(newest.actor) || !recent.some(({ actor }) => isBerthActor(actor))) return undefined;
  const rows = await db.revision.findMany({
    ...newestFirst,
    where: { uid, generation: { lte: newest.generation } },
    select: { ...STORED_SPEC, generation: true, at: true, actor: true },
  });
  return findUndone(
    rows.map((row) => ({
      ...toStoredSpec(row),
      generation: row.generation,
      at: isoTime(row.at),
      actor: row.actor ?? undefined,
    })),
  );
}
