import { isTree, LABELS, OPERATOR_MANAGER } from '@berth/application';
import type { KubeObject, ManagedFields } from '@berth/kube';
import { BOOKKEEPING, STAMP } from '@berth/plan';
import { type FieldPath, keyValue, type PathStep, withDefault } from './field-path.ts';

/** Who wrote the fields of a live object that Berth didn't, by its `managedFields`. */
export interface Attribution {
  /** What the cluster gave it. These stay, unless the plan has a value for them. */
  given: { path: FieldPath; value: unknown }[];
  /** Every other field that someone else has set. These are undone. */
  edits: FieldPath[];
  /** False once someone has cleared its `managedFields`: nothing is known then. */
  isTracked: boolean;
  /** Someone else created it, as a backup tool does, and so manages the fields that Berth renders. */
  isRestored?: boolean;
  /** A person has put back an earlier version, stamp and all, as `kubectl rollout undo` does. */
  isReverted?: boolean;
}

// kubectl and its kin, and the names that the API server gives to clients with none of their own.
const PEOPLE =
  /^(kubectl|(oc|k9s|helm|curl|Mozilla|node|node-fetch|undici|unknown|before-first-apply|ancient-changes)$)/;

/** Where a controller may add to an object. None of these decides what runs, or with which rights or data. */
const ANY_METADATA = /(^|\.template\.)metadata\.(labels|annotations)\./;
const SHARED: Record<string, string[]> = {
  Service: ['spec.loadBalancerIP'],
  Ingress: ['spec.ingressClassName', 'spec.rules'],
};

// In managedFields an empty struct looks like an atomic one. These are the structs that are often written empty.
const NEVER_ATOMIC = ['resources', 'securityContext', 'metadata'];

interface Fields {
  [key: string]: Fields | undefined;
}
interface Owner {
  role: 'berth' | 'controller' | 'person';
  fields: Fields;
}

const roleOf = (manager = ''): Owner['role'] =>
  manager === OPERATOR_MANAGER ? 'berth' : PEOPLE.test(manager) ? 'person' : 'controller';

// A loop, since this runs for every field of every watch event, and flatMap takes several times as long.
function below(owners: Owner[], key: string): Owner[] {
  const found: Owner[] = [];
  for (const { role, fields } of owners) if (fields[key]) found.push({ role, fields: fields[key] });
  return found;
}

/** Whether the fields include every leaf of the value. Of lists it knows only those keyed by name, as variables are. */
function covers(fields: Fields | undefined, value: unknown, name = ''): boolean {
  if (!fields || typeof value !== 'object' || value === null) return fields !== undefined;
  const hasAll = Array.isArray(value)
    ? value.every((item: unknown) => isTree(item) && covers(fields[`k:{"name":${JSON.stringify(item.name)}}`], item))
    : Object.keys(value).every((key) => covers(fields[`f:${key}`], (value as Record<string, unknown>)[key], key));
  return hasAll || (!NEVER_ATOMIC.includes(name) && Object.keys(fields).length === 0);
}

function childrenOf(value: unknown, owners: Owner[]): [PathStep, unknown, Owner[]][] {
  if (isTree(value)) return Object.entries(value).map(([key, child]) => [key, child, below(owners, `f:${key}`)]);
  if (!Array.isArray(value)) return [];
  const itemKeys = [...new Set(owners.flatMap(({ fields }) => Object.keys(fields)))]
    .filter((key) => key.startsWith('k:'))
    .map((key) => ({ key, keys: JSON.parse(key.slice(2)) as Record<string, unknown> }));
  const keyFields = Object.keys(itemKeys[0]?.keys ?? {});
  if (keyFields.length === 0) return [];
  const idOf = (item: Record<string, unknown>): string =>
    JSON.stringify(keyFields.map((field) => keyValue(item, field)));
  const byId = new Map(itemKeys.map((each) => [idOf(each.keys), each]));
  return value.map((item: Record<string, unknown>, index) => {
    const owned = byId.get(idOf(item));
    const keys = owned?.keys ?? Object.fromEntries(keyFields.map((field) => [field, item[field]]));
    return [{ keys, index }, item, owned ? below(owners, owned.key) : []];
  });
}

function attribute({ apiVersion: _, kind, metadata, ...rest }: KubeObject & { status?: unknown }): Attribution {
  const entries = metadata.managedFields ?? [];
  const result: Attribution = { given: [], edits: [], isTracked: entries.length > 0 };
  if (!result.isTracked) return result;

  function visit(path: FieldPath, value: unknown, owners: Owner[]): void {
    const name = path.at(-1);
    if (value === undefined || (typeof name === 'string' && BOOKKEEPING.includes(name))) return;
    // Admission runs after the API server has recorded who wrote what, so its fields have no manager.
    if (owners.length === 0 && name !== 'metadata') return void result.given.push({ path, value });
    // A shortcut, since most long lists are Berth's alone.
    const isOwn = ({ role, fields }: Owner): boolean => role === 'berth' && covers(fields, value);
    if (Array.isArray(value) && owners.some(isOwn)) return;
    const isGranular = typeof name === 'string' && NEVER_ATOMIC.includes(name);
    const whole = isGranular ? [] : owners.filter(({ fields }) => Object.keys(fields).length === 0);
    if (whole.length === 0) {
      for (const [step, child, its] of childrenOf(value, owners)) visit([...path, step], child, its);
      return;
    }
    if (owners.some(({ role }) => role === 'berth')) return;
    const dotted = path.map((step) => (typeof step === 'string' ? step : '*')).join('.');
    const isShared = ANY_METADATA.test(dotted) || SHARED[kind]?.includes(dotted);
    if (isShared && owners.some(({ role }) => role === 'controller')) result.given.push({ path, value });
    else result.edits.push(path);
  }

  const owners = entries.map(({ manager, fieldsV1 = {} }) => ({ role: roleOf(manager), fields: fieldsV1 as Fields }));
  const { labels, annotations } = metadata;
  const fields = Object.entries({ metadata: { labels, annotations }, ...rest, status: undefined });
  for (const [key, value] of fields) visit([key], value, below(owners, `f:${key}`));
  const labelOwners = ['f:metadata', 'f:labels', `f:${LABELS.application}`].reduce(below, owners);
  if (labelOwners.length > 0 && !labelOwners.some(({ role }) => role === 'berth')) result.isRestored = true;
  const stampOwners = ['f:metadata', 'f:annotations', `f:${STAMP}`].reduce(below, owners);
  if (!result.isRestored && stampOwners.some(({ role }) => role === 'person')) result.isReverted = true;
  return result;
}

const known = new WeakMap<KubeObject, Attribution>();

/** The first call must come before the object's `managedFields` are trimmed. */
export function attributionOf(live: KubeObject): Attribution {
  const attribution = known.get(live) ?? attribute(live);
  known.set(live, attribution);
  return attribution;
}

export const withGiven = <T extends KubeObject>(desired: T, given: Attribution['given']): T =>
  given.reduce((body, { path, value }) => withDefault(body, path, value) as T, desired);

/** An entry that makes Berth a manager of what it renders, so that a label which the spec drops later is removed. */
export function managedByBerth({ apiVersion, kind: _, metadata, ...rest }: KubeObject): ManagedFields {
  const fieldsOf = (node: unknown): Fields =>
    Object.fromEntries(
      Object.entries(isTree(node) ? node : {})
        .filter(([, value]) => value !== undefined && !Array.isArray(value))
        .map(([key, value]) => [`f:${key}`, fieldsOf(value)]),
    );
  const fieldsV1 = fieldsOf({ metadata: { labels: metadata.labels, annotations: metadata.annotations }, ...rest });
  return { manager: OPERATOR_MANAGER, operation: 'Apply', apiVersion, fieldsType: 'FieldsV1', fieldsV1 };
}
