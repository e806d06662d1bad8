import { json } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { type ApplicationResource, applicationKind, dashboardManager } from '@berth/application';
import { isKubeError, pathOf, type Request } from '@berth/kube';
import type { User } from '../access/user.ts';
import { readApplication } from '../application/read.ts';
import { ApiError, invalidFields, withoutValues } from '../errors.ts';
import { assertNoConflict, type Edit } from './conflict.ts';
import type { Draft } from './draft.ts';
import { withEditNote } from './edit-note.ts';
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
