import { isUtf8 } from 'node:buffer';
import {
  type Application,
  actorOf,
  CONFIG_NOTE,
  configNoteSchema,
  describeConfigChange,
  LONGEST_VARIABLE,
  names,
  type ReleaseState,
} from '@berth/application';
import type { Secret } from '@berth/kube';
import { digest, ownedBy, parseJson, type Values } from '@berth/plan';

/** One such value would keep every container from starting. */
export function isVariable([name, encoded]: [string, string]): boolean {
  const value = Buffer.from(encoded, 'base64');
  return isUtf8(value) && !value.includes(0) && name.length + 1 + value.length < LONGEST_VARIABLE;
}

/** Its name is in records that anyone may read, so it comes from the source's version and not from the values. */
export function renderSnapshot(app: Application, { metadata }: Secret, data: Values): Secret {
  const name = `${names(app.name).config}-${digest([app.uid, metadata.uid, metadata.resourceVersion]).slice(0, 10)}`;
  return ownedBy(app, 'config', { apiVersion: 'v1', kind: 'Secret', metadata: { name }, immutable: true, data });
}

/** Who made the source differ from the snapshot before, and in which names. */
export function changeOf(
  { metadata }: Secret,
  data: Values,
  before: Secret | undefined,
): Pick<ReleaseState, 'author' | 'rolledBackTo' | 'configChange'> {
  const was = before?.data ?? {};
  const set = Object.keys(data).filter((name) => data[name] !== was[name]);
  const removed = Object.keys(was).filter((name) => !Object.hasOwn(data, name));
  const note = configNoteSchema.safeParse(parseJson(metadata.annotations?.[CONFIG_NOTE])).data;
  // The times are in seconds. A write that only removes a key leaves no entry, and must not be blamed on an earlier one.
  const [last] = (metadata.managedFields ?? [])
    .filter(({ time = '' }) => set.length > 0 || time >= (before?.metadata.creationTimestamp ?? ''))
    .toSorted(
      (a, b) =>
        (b.time ?? '').localeCompare(a.time ?? '') ||
        Number(b.manager === note?.manager) - Number(a.manager === note?.manager),
    );
  return {
    author: last?.manager && actorOf(last.manager),
    rolledBackTo: last?.manager === note?.manager ? note?.rolledBackTo : undefined,
    configChange: describeConfigChange({ set: set.sort(), removed: removed.sort() }) || undefined,
  };
}
