import { isKubeError, type KubeObject, kinds, type ObjectRef } from '@berth/kube';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Services } from '../services.ts';
import { rightTo } from './rights.ts';
import type { User } from './user.ts';

type ApplicationRef = Required<ObjectRef>;

/** Less than it takes to delete a namespace, make it again and grant a right in it. */
const CACHE_TTL_MS = 2000;
const READS_AT_ONCE = 16;
/** Kubernetes puts it into every new namespace. */
const ROOT_CA = 'kube-root-ca.crt';

const createdAt = (object?: KubeObject): number => Date.parse(object?.metadata.creationTimestamp ?? '') || Date.now();

/**
 * History goes by name, and a namespace's name can pass to another team. So a right in a namespace covers only what
 * was recorded since that was created. A right in all namespaces covers everything.
 */
export class NamespaceStarts {
  readonly #starts: LRUCache<string, number>;

  constructor({ client, operator, cacheTtlMs = CACHE_TTL_MS }: Services) {
    const limit = pLimit(READS_AT_ONCE);
    async function read(namespace: string): Promise<number> {
      try {
        const [own] = await client.list(kinds.namespace, { fieldSelector: `metadata.name=${namespace}` });
        return createdAt(own);
      } catch (error) {
        if (!isKubeError(error, 403)) throw error;
      }
      // A Berth with Roles alone can't read namespaces. Nothing in one is older than it, so this errs towards hiding.
      const marker = await client
        .get(kinds.configMap, { namespace, name: ROOT_CA })
        .catch((error: unknown) => (isKubeError(error, 403) ? undefined : Promise.reject(error as Error)));
      const applications = operator.applications.list().filter(({ metadata }) => metadata.namespace === namespace);
      return applications.reduce((oldest, each) => Math.min(oldest, createdAt(each)), createdAt(marker));
    }
    const ttl = Math.min(cacheTtlMs, CACHE_TTL_MS);
    this.#starts = new LRUCache({ max: 10_000, ttl, ignoreFetchAbort: true, fetchMethod: (name) => limit(read, name) });
  }

  /** Undefined if the user may see all. */
  async of(user: User, namespaces: string[]): Promise<Map<string, number> | undefined> {
    if (await user.can(rightTo('list'))) return undefined;
    return new Map(
      await Promise.all(namespaces.map(async (name) => [name, await this.#starts.forceFetch(name)] as const)),
    );
  }

  /** The reference with which to read an Application's revisions for this user. */
  async bound(user: User, { namespace, name }: ApplicationRef): Promise<ApplicationRef & { since?: number }> {
    return { namespace, name, since: (await this.of(user, [namespace]))?.get(namespace) };
  }
}
