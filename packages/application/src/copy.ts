import { findCondition } from './health.ts';
import { ACTIONS, API_VERSION, KIND } from './metadata.ts';
import { normalizeDatabase } from './normalize.ts';
import {
  parseRestoreRequest,
  type RestoreOptions,
  restoreRequest,
  whyNotArchived,
  whyNotRestorable,
} from './restore.ts';
import type { ApplicationResource } from './schema/application.ts';
import type { Archive, RestoreFrom } from './schema/archive.ts';

export interface CopyRequest extends Pick<RestoreOptions, 'holds' | 'skipsUndo'> {
  namespace: string;
  name: string;
  /** A time, a dump's name, or `latest`. */
  at: string;
  /** In another namespace: its Secret with the archive's keys. Default: Secrets named as the source's are. */
  secret?: string;
}

/** Its message is for the user. */
export class CopyRefused extends Error {}

function withSecret({ retention: _, ...archive }: Archive, name: string | undefined): Archive {
  if (!name) return archive;
  const { caSecretRef, passphraseSecretRef } = archive;
  return {
    ...archive,
    credentialsSecretRef: { name },
    caSecretRef: caSecretRef && { ...caSecretRef, name },
    passphraseSecretRef: passphraseSecretRef && { ...passphraseSecretRef, name },
  };
}

export function copySource({ metadata, spec, status }: ApplicationResource, request: CopyRequest): RestoreFrom {
  const { name: application, namespace } = metadata;
  const { enable, existingSecret, archive } = normalizeDatabase(spec.database);
  const [target, isNear] = [parseRestoreRequest(request.at), request.namespace === namespace];
  if (!enable || existingSecret) throw new CopyRefused(`Berth runs no database for ${application}.`);
  if (isNear && request.name === application) throw new CopyRefused('Give the copy another name or namespace.');
  if (target.kind === 'invalid') throw new CopyRefused(target.message);
  if (target.kind === 'dump' || (target.kind === 'latest' && !archive)) {
    const dumps = status?.database?.backups?.available ?? [];
    const backup = target.kind === 'dump' ? target.name : dumps[0];
    if (!isNear) throw new CopyRefused('A dump can be copied only within its namespace. Copy from an archive.');
    if (!backup || !dumps.includes(backup)) throw new CopyRefused(`${application} has no such dump. Back it up first.`);
    return { application, backup };
  }
  if (!archive) throw new CopyRefused(`A copy of a time needs database.spec.archive on ${application}.`);
  if (target.kind !== 'time' && target.kind !== 'latest') throw new CopyRefused('Give a time, a dump or latest.');
  const problem = target.kind === 'time' && whyNotArchived(status?.database?.archive, target.seconds);
  if (problem) throw new CopyRefused(problem);
  const time = target.kind === 'time' ? formatSeconds(target.seconds) : 'latest';
  return { application, time, ...(!isNear && { namespace, archive: withSecret(archive, request.secret) }) };
}

function formatSeconds(seconds: number): string {
  const [whole = '', fraction = ''] = seconds.toFixed(6).split('.');
  return new Date(Number(whole) * 1000).toISOString().replace('.000', Number(fraction) ? `.${fraction}` : '');
}

/**
 * A new Application with the source's data. It runs no pod, and has none of the source's processes, Ingress or external
 * secret, since a second app on production's data and keys would repeat its mails and payments.
 */
export function newCopy(source: ApplicationResource, request: CopyRequest): ApplicationResource {
  const { template, database } = source.spec;
  const { archive, image, disksize, storageClassName, resources, parameters, locale, extensions, pod } =
    (typeof database === 'object' && database.spec) || {};
  const restoreFrom = copySource(source, request);
  // It gets the source's cloud identity only if that is how it reads the archive.
  const needsIdentity = restoreFrom.time && !(restoreFrom.archive ?? archive)?.credentialsSecretRef;
  const { serviceAccountAnnotations: _, ...placement } = pod ?? {};
  const spec = {
    image,
    disksize: source.status?.database?.disksize ?? disksize,
    storageClassName,
    resources,
    parameters,
    locale,
    extensions,
    pod: needsIdentity ? pod : pod && placement,
    restoreFrom,
  };
  const metadata = { name: request.name, namespace: request.namespace };
  return { apiVersion: API_VERSION, kind: KIND, metadata, spec: { replicas: 0, template, database: { spec } } };
}

/** `target` as it must be for its data to be replaced, in place, by the source's. */
export function refreshedCopy(
  source: ApplicationResource,
  target: ApplicationResource,
  request: CopyRequest,
): ApplicationResource {
  const { database } = target.spec;
  const long = typeof database === 'object' ? database : { enable: !!database };
  const [before, wanted] = [long.spec?.restoreFrom, copySource(source, request)];
  const isSameSource = before?.application === wanted.application && before.namespace === wanted.namespace;
  const archive = (wanted.archive && isSameSource && !request.secret && before.archive) || wanted.archive;
  const value = restoreRequest('source', request);
  const refreshed = {
    ...target,
    metadata: { ...target.metadata, annotations: { ...target.metadata.annotations, [ACTIONS.restore]: value } },
    spec: { ...target.spec, database: { ...long, spec: { ...long.spec, restoreFrom: { ...wanted, archive } } } },
  };
  const problem = whyNotRestorable(refreshed, value);
  if (problem) throw new CopyRefused(problem);
  return refreshed;
}

export const retainedDataRefusal = ({ namespace, name }: Pick<CopyRequest, 'namespace' | 'name'>): string =>
  `${namespace} has the retained data of a deleted Application named ${name}.`;

/** Of a new copy, once its database has data. One that is ready without a restore has got back its name's retained data. */
export function originOfData({ status }: ApplicationResource): 'source' | 'retained' | undefined {
  const { restore } = status?.database ?? {};
  if (restore) return restore.phase === 'Succeeded' ? 'source' : undefined;
  return findCondition(status, 'DatabaseReady')?.status === 'True' ? 'retained' : undefined;
}
