import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { GROUP } from '@berth/application';
import {
  ignoreNotFound,
  isKubeError,
  type KubeClient,
  kinds,
  type Lease,
  type ObjectRef,
  pathOf,
  type Request,
} from '@berth/kube';
import { readIfThere } from './sign-out-stores.ts';

export interface Stored {
  text: string;
  endsAt: number;
  /** Absent in what has not been stored yet. */
  version?: string;
}

/** Keeps one text for each session, where every replica finds it. */
export interface TokenStore {
  read(name: string): Promise<Stored | undefined>;
  /** Returns the new version, or undefined if the stored one is not `stored.version`. */
  write(name: string, stored: Stored): Promise<string | undefined>;
  remove(name: string): Promise<void>;
  removeEnded(): Promise<void>;
}

const LABEL = `${GROUP}/session`;
const TOKENS = `${GROUP}/tokens`;
const ENDS_AT = `${GROUP}/ends-at`;
const TIMEOUT_MS = 5000;

const endOf = ({ metadata }: Lease): number => Date.parse(metadata.annotations?.[ENDS_AT] ?? '');

/** For several replicas: a Lease for each session, beside their own. It doesn't need the history's database. */
export function leaseTokenStore(client: KubeClient, namespace: string): TokenStore {
  const refOf = (name: string): ObjectRef => ({ namespace, name: `berth-session-${name}` });
  const send = (request: Request): Promise<Lease> =>
    client.request({ ...request, signal: AbortSignal.timeout(TIMEOUT_MS) });
  return {
    async read(name) {
      const lease = await send({ path: pathOf(kinds.lease, refOf(name)) }).catch(ignoreNotFound);
      if (!lease) return undefined;
      const { annotations, resourceVersion: version } = lease.metadata;
      return { text: annotations?.[TOKENS] ?? '', endsAt: endOf(lease), version };
    },
    async write(name, { text, endsAt, version }) {
      const annotations = { [TOKENS]: text, [ENDS_AT]: new Date(endsAt).toISOString() };
      const metadata = { ...refOf(name), labels: { [LABEL]: 'true' }, annotations, resourceVersion: version };
      const body = { apiVersion: kinds.lease.apiVersion, kind: 'Lease', metadata };
      const target = pathOf(kinds.lease, version ? refOf(name) : { namespace });
      try {
        return (await send({ method: version ? 'PUT' : 'POST', path: target, body })).metadata.resourceVersion;
      } catch (error) {
        if (!isKubeError(error, 409)) throw error;
        return undefined;
      }
    },
    async remove(name) {
      await send({ method: 'DELETE', path: pathOf(kinds.lease, refOf(name)) }).catch(ignoreNotFound);
    },
    async removeEnded() {
      for await (const { items } of client.pages(kinds.lease, { namespace, labelSelector: LABEL })) {
        for (const lease of items) if (endOf(lease) < Date.now()) await client.delete(kinds.lease, lease.metadata);
      }
    },
  };
}

/** For a single process. Synchronous, so that no two writes interleave. */
export function fileTokenStore(dataDir: string): TokenStore {
  const folder = path.join(dataDir, 'sessions');
  const fileOf = (name: string): string => path.join(folder, name);
  function read(name: string): Stored | undefined {
    const text = readIfThere(fileOf(name));
    return text === undefined ? undefined : (JSON.parse(text) as Stored);
  }
  return {
    read: async (name) => read(name),
    async write(name, stored) {
      if (read(name)?.version !== stored.version) return undefined;
      const version = String(Number(stored.version ?? 0) + 1);
      const draft = `${folder}.${process.pid}`;
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(draft, JSON.stringify({ ...stored, version }), { flush: true, mode: 0o600 });
      renameSync(draft, fileOf(name));
      return version;
    },
    remove: async (name) => rmSync(fileOf(name), { force: true }),
    async removeEnded() {
      for (const name of readdirSync(folder)) if ((read(name)?.endsAt ?? Infinity) < Date.now()) rmSync(fileOf(name));
    },
  };
}
