import { isKubeError } from '@berth/kube';
import type { Found } from '../inspect/cluster.ts';

export interface Right {
  verb: string;
  resource: string;
  group?: string;
  subresource?: string;
  name?: string;
}

/** A WebSocket begins as a GET, and newer API servers also ask for `create`. */
export const EXEC_RIGHTS: Right[] = ['get', 'create'].map((verb) => ({ verb, resource: 'pods', subresource: 'exec' }));

export async function assertRights({ client, ref: { namespace } }: Found, rights: Right[]): Promise<void> {
  for (const right of rights) {
    const { status } = await client.request<{ status: { allowed: boolean } }>({
      method: 'POST',
      path: '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
      body: { spec: { resourceAttributes: { ...right, namespace } } },
    });
    const resource = [right.resource, right.subresource].filter(Boolean).join('/');
    if (!status.allowed)
      throw new Error(
        `You need the right to ${right.verb} ${resource}${right.resource === 'secrets' ? `/${right.name}` : ''} in the namespace ${namespace}.`,
      );
  }
}

/** For details that a command can do without: undefined if the user may not read them. */
export const unlessForbidden = <T>(reading: Promise<T>): Promise<T | undefined> =>
  reading.catch((error: unknown) => {
    if (!isKubeError(error, 403)) throw error;
    return undefined;
  });
