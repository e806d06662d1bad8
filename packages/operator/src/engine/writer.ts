import { type Application, applicationKind, diffFields, type ObjectChange } from '@berth/application';
import { isKubeError, type Kind, type KubeObject, kinds } from '@berth/kube';
import {
  applicationOwners,
  componentOf,
  type Desired,
  digest,
  type Failure,
  idOf,
  isOurs,
  readStamp,
  type Step,
  withCommonKeys,
  withoutCommon,
} from '@berth/plan';
import { trim, writerOf } from '../cache/trim.ts';
import { attributionOf } from './attribution.ts';
import { childKindOf } from './child-kinds.ts';
import { describeChange } from './describe.ts';
import { type DriftExceptions, isInSync } from './drift.ts';
import { failureOf, nameConflict } from './failure.ts';
import type { Cluster } from './reader.ts';
import { applyServerSide } from './server-side.ts';
import { create, firstGeneration, put, remove, replace, stamped } from './write.ts';
import { yielding } from './yielding.ts';

export interface Change extends ObjectChange {
  /** Set when the write undid an edit. */
  drift?: { by?: string; isRevert?: boolean };
  /** It replaced an object that someone else had deleted. */
  recreated?: boolean;
}

export interface Written {
  live?: KubeObject;
  failure?: Failure;
}

/** What is remembered of one Application's objects between reconciles. */
export interface WriterState {
  exceptions: DriftExceptions;
  /** The IDs of those that existed, and that Berth has not deleted since. */
  existing: Set<string>;
}

/** How one object gets to its desired state. `update` returns undefined when it is there already. */
interface Strategy {
  initial?: () => KubeObject;
  update: (live: KubeObject) => Promise<KubeObject> | undefined;
  isDrift?: (live: KubeObject) => boolean;
  quiet?: boolean;
}

// The first try uses the cache; each later one reads from the API server.
const TRIES = 4;

/** Writes one Application's objects during one reconcile, and keeps the list of changes. It never throws. */
export class Writer {
  readonly changes: Change[] = [];
  /** How many objects it has written, also those whose change is not worth a record. */
  writes = 0;
  readonly #application: Application;
  readonly #cluster: Cluster;
  readonly #state: WriterState;

  constructor(application: Application, cluster: Cluster, state: WriterState) {
    this.#application = application;
    this.#cluster = cluster;
    this.#state = state;
  }

  async apply(desired: Desired): Promise<Written> {
    if (desired.write === 'server-side' && desired.kind) return this.#applyServerSide(desired.object, desired.kind);
    const strategy = desired.write === 'amend' ? this.#amend(desired) : this.#replace(desired);
    const written = await this.#converge(desired.object, { ...strategy, quiet: desired.quiet });
    if (written.live && !written.live.metadata.deletionTimestamp) this.#state.existing.add(idOf(written.live));
    return written;
  }

  async take(step: Step): Promise<Failure | undefined> {
    if ('update' in step)
      return (await this.#converge(step.update, { update: (live) => this.#put(live, step.edit(live)) })).failure;
    const object = 'delete' in step ? step.delete : 'unlabel' in step ? step.unlabel : step.annotate;
    try {
      if ('unlabel' in step) await this.#unlabel(step);
      else await ('delete' in step ? this.#delete(object) : this.#annotate(step));
      return undefined;
    } catch (error) {
      // It is gone, or another object has taken its name.
      return isKubeError(error, 404, 409) || ('annotate' in step && isKubeError(error, 422))
        ? undefined
        : failureOf(error, object);
    }
  }

  async #applyServerSide(object: KubeObject, kind: Kind): Promise<Written> {
    try {
      const result = await applyServerSide(this.#cluster, this.#application, { object, kind }, this.#state.exceptions);
      if ('conflict' in result) return { failure: nameConflict(result.conflict) };
      const { before, after, isDrift } = result;
      const subject = { kind: after.kind, name: after.metadata.name };
      const fields = before && before !== after ? describeChange(before, after) : [];
      if (before !== after) this.writes++;
      if (!before)
        this.changes.push({ ...subject, action: 'created', fields, recreated: this.#state.existing.has(idOf(object)) });
      else if (fields.length > 0)
        this.changes.push({
          ...subject,
          action: 'configured',
          fields,
          drift: isDrift ? { by: writerOf(before) } : undefined,
        });
      this.#state.existing.add(idOf(object));
      return { live: after };
    } catch (error) {
      return { failure: failureOf(error, object) };
    }
  }

  /** A Secret must use `data`, since that is what is compared. */
  #replace({ object: desired, hash = digest(desired) }: Desired): Strategy {
    const { exceptions } = this.#state;
    return {
      initial: () => stamped(desired, hash, firstGeneration(desired)),
      isDrift: (live) => (readStamp(live)?.hash ?? hash) === hash || !!attributionOf(live).isReverted,
      update: (live) => {
        if (isInSync(live, desired, hash) || (readStamp(live)?.hash === hash && exceptions.isMutationAccepted(live)))
          return undefined;
        return replace(this.#cluster.client, live, desired, hash).then(async (result) => {
          if (!(await yielding(() => isInSync(result, desired, hash)))) exceptions.acceptMutation(result);
          return result;
        });
      },
    };
  }

  #amend(desired: Desired): Strategy {
    const marked = stamped(withCommonKeys(desired.object, this.#application), '', 0);
    return {
      initial: () => marked,
      update: (live) => {
        const others = withoutCommon(live);
        const labels = { ...others.labels, ...marked.metadata.labels };
        const annotations = { ...others.annotations, ...marked.metadata.annotations };
        const { ownerReferences } = marked.metadata;
        const body = { ...live, metadata: { ...live.metadata, labels, annotations, ownerReferences } };
        return this.#put(live, desired.edit?.(body) ?? body);
      },
    };
  }

  #put(live: KubeObject, body: KubeObject): Promise<KubeObject> | undefined {
    if (diffFields(live, body).length === 0) return undefined;
    return put(this.#cluster.client, { ...body, metadata: { ...body.metadata, managedFields: undefined } });
  }

  async #delete(live: KubeObject): Promise<void> {
    const { kind, metadata } = live;
    this.#state.existing.delete(idOf(live));
    if (
      metadata.deletionTimestamp ||
      !(await remove(this.#cluster.client, live, kind === 'Pod' ? kinds.pod : undefined))
    )
      return;
    this.changes.push({ kind, name: metadata.name, action: 'deleted', fields: [] });
  }

  async #annotate({
    annotate: { metadata },
    key,
    value,
    recorded,
  }: Extract<Step, { annotate: unknown }>): Promise<void> {
    const { client, caches } = this.#cluster;
    const { name, uid, annotations } = metadata;
    caches.pods.record(await client.patch(kinds.pod, metadata, { metadata: { uid, annotations: { [key]: value } } }));
    const fields = [{ path: `metadata.annotations[${key}]`, before: annotations?.[key], after: value }];
    if (recorded) this.changes.push({ kind: 'Pod', name, action: 'configured', fields });
  }

  /** Only if the pod is still as it was observed. */
  async #unlabel({ unlabel: { metadata }, key }: Extract<Step, { unlabel: unknown }>): Promise<void> {
    const { client, caches } = this.#cluster;
    const { name, resourceVersion, labels } = metadata;
    caches.pods.record(
      await client.patch(kinds.pod, metadata, { metadata: { resourceVersion, labels: { [key]: null } } }),
    );
    const fields = [{ path: `metadata.labels[${key}]`, before: labels?.[key] }];
    this.changes.push({ kind: 'Pod', name, action: 'configured', fields });
  }

  async #converge(desired: KubeObject, strategy: Strategy): Promise<Written> {
    const { client, caches } = this.#cluster;
    const { kind } = childKindOf(desired);
    for (let attempt = 1; ; attempt++) {
      try {
        const fresh = attempt > 1 ? await client.get(kind, desired.metadata) : undefined;
        const live = attempt > 1 ? fresh && trim(fresh) : caches.of(kind).get(desired.metadata);
        if (live && !isOurs(live, this.#application.name, componentOf(desired))) return { failure: nameConflict(live) };
        if (live && !(await this.#mayAdopt(live, desired))) return { live };
        return { live: await this.#write(live, strategy) };
      } catch (error) {
        if (attempt === TRIES || !isKubeError(error, 404, 409)) return { failure: failureOf(error, desired) };
      }
    }
  }

  /** The cache may not show yet that the owner reference was removed for `--cascade=orphan`. */
  async #mayAdopt(live: KubeObject, desired: KubeObject): Promise<boolean> {
    const isOwned = (object: KubeObject): boolean =>
      applicationOwners(object).some(({ uid }) => uid === this.#application.uid);
    if (isOwned(live) || !isOwned(desired)) return true;
    const owner = await this.#cluster.client.get(applicationKind, this.#application);
    return owner?.metadata.uid === this.#application.uid && !owner.metadata.deletionTimestamp;
  }

  async #write(live: KubeObject | undefined, strategy: Strategy): Promise<KubeObject | undefined> {
    // It is terminating. Its deletion triggers another reconcile, which creates it again.
    if (live?.metadata.deletionTimestamp) return live;
    const result = await (live
      ? strategy.update(live)
      : strategy.initial && create(this.#cluster.client, strategy.initial()));
    if (!result) return live;
    this.writes++;
    await yielding(() => this.#cluster.caches.of(childKindOf(result).kind).record(result));
    const recreated = this.#state.existing.has(idOf(result));
    if (strategy.quiet && (live || !recreated)) return result;
    const subject = { kind: result.kind, name: result.metadata.name };
    const fields = live ? await yielding(() => describeChange(live, result)) : [];
    if (!live) this.changes.push({ ...subject, action: 'created', fields, recreated });
    else if (fields.length > 0) {
      const drift = strategy.isDrift?.(live)
        ? { by: writerOf(live), isRevert: attributionOf(live).isReverted }
        : undefined;
      this.changes.push({ ...subject, action: 'configured', fields, drift });
    }
    return result;
  }
}
