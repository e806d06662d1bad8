import { json } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { type ApplicationResource, applicationKind, dashboardManager } from '@berth/application';
import { isKubeError, pathOf, type Request } from '@berth/kube';
import type { User } from '../access/user.ts';
import { readApplication } from '../application/read.ts';
import { ApiError, invalidFields, withoutValues } from '../errors.ts';
import type { ApplicationRef } from '../trpc.ts';
import { assertNoConflict, type Edit } from './conflict.ts';
import type { Draft } from './draft.ts';
import { editNote, withEditNote } from './edit-note.ts';
import { patchFor } from './patch.ts';

export interface Written {
  before?: ApplicationResource;
  after: ApplicationResource;
  /** From the API server and its admission webhooks. */
  warnings: string[];
}

export interface WriteMode {
  dryRun: boolean;
}

const ATTEMPTS = 5;
const JSON_PATCH = { 'content-type': 'application/json-patch+json' };

export function warningsOf(headers: NodeJS.Dict<string[]>): string[] {
  return (headers.warning ?? []).map((line) =>
    withoutValues(line.replace(/^\d+ \S+ "(.*)"$/, '$1').replaceAll('\\"', '"')),
  );
}

async function send(user: User, request: Request, { dryRun }: WriteMode): Promise<Written> {
  const fieldManager = dashboardManager((await user.identity()).username);
  const query = { fieldManager, fieldValidation: 'Strict', dryRun: dryRun ? 'All' : undefined };
  const response = await user.client.stream({ ...request, query });
  return { after: (await json(response)) as ApplicationResource, warnings: warningsOf(response.headersDistinct) };
}

export async function createApplication(user: User, draft: Draft, mode: WriteMode): Promise<Written> {
  const { name, namespace } = draft.metadata;
  try {
    return await send(user, { method: 'POST', path: pathOf(applicationKind, { namespace }), body: draft }, mode);
  } catch (error) {
    if (isKubeError(error, 409)) {
      throw invalidFields([
        { path: 'metadata.name', message: `${namespace} already has an Application named ${name}` },
      ]);
    }
    if (isKubeError(error, 404)) {
      throw invalidFields([{ path: 'metadata.namespace', message: `There is no namespace ${namespace}` }]);
    }
    throw error;
  }
}

/** Applies what the user changed to the live object. Kubernetes then gives the dashboard only those fields to manage. */
export async function saveApplication(user: User, edit: Edit & { draft: Draft }, mode: WriteMode): Promise<Written> {
  const { base, draft } = edit;
  for (const field of ['name', 'namespace'] as const) {
    if (draft.metadata[field] === base.metadata[field]) continue;
    throw invalidFields([{ path: `metadata.${field}`, message: `An Application's ${field} can't change` }]);
  }
  const path = pathOf(applicationKind, draft.metadata);
  const patchOf = async (live: ApplicationResource): Promise<object> =>
    patchFor(base, await withEditNote(user, edit, live), live, edit.keep);
  let live = await readApplication(user, draft.metadata);
  for (let attempt = 1; ; attempt++) {
    assertNoConflict(edit, live);
    const body = await patchOf(live);
    try {
      return {
        ...(await send(user, { method: 'PATCH', path, headers: JSON_PATCH, body }, mode)),
        before: live,
      };
    } catch (error) {
      // A failed `test` operation is a 422, like a validation error. Only a changed patch tells them apart.
      if (!isKubeError(error, 422)) throw error;
      live = await readApplication(user, draft.metadata);
      if (isDeepStrictEqual(await patchOf(live), body)) throw error;
      if (attempt === ATTEMPTS) throw new ApiError('CONFLICT', `${live.metadata.name} keeps changing. Try again.`);
    }
  }
}

function mergePatch(ref: ApplicationRef, body: object): Request {
  const headers = { 'content-type': 'application/merge-patch+json' };
  return { method: 'PATCH', path: pathOf(applicationKind, ref), headers, body };
}

/** A merge patch of a field or two, which needs no knowledge of the rest. */
export async function patchApplication(user: User, ref: ApplicationRef, body: object): Promise<ApplicationResource> {
  return (await send(user, mergePatch(ref, body), { dryRun: false })).after;
}

/** Removes `spec.suspend`. That leaves no trace in `managedFields`, so a note names the user. */
export async function resumeApplication(user: User, ref: ApplicationRef): Promise<void> {
  const spec = { suspend: null };
  const { uid = '', generation = 0 } = (await send(user, mergePatch(ref, { spec }), { dryRun: true })).after.metadata;
  await patchApplication(user, ref, { metadata: { annotations: await editNote(user, { uid, generation }) }, spec });
}

/** A JSON patch, since a merge patch would create a process that is misspelt, or that someone has just removed. */
export async function scaleProcess(
  user: User,
  ref: ApplicationRef,
  { process, replicas }: { process: string; replicas: number },
): Promise<ApplicationResource> {
  const body = [{ op: 'add', path: `/spec/processes/${process}/replicas`, value: replicas }];
  const request = { method: 'PATCH', path: pathOf(applicationKind, ref), headers: JSON_PATCH, body } as const;
  try {
    return (await send(user, request, { dryRun: false })).after;
  } catch (error) {
    if (!isKubeError(error, 422)) throw error;
    if (Object.hasOwn((await readApplication(user, ref)).spec.processes ?? {}, process)) throw error;
    throw invalidFields([{ path: 'process', message: `${ref.name} has no process ${process}` }]);
  }
}
