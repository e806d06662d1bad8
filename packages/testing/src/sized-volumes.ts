import { setTimeout as sleep } from 'node:timers/promises';
import type { Json } from './api.ts';
import type { TestNamespace } from './namespace.ts';

export interface SizedVolumes {
  /** For the claims of this namespace. */
  storageClassName: string;
  /**
   * Creates the StorageClass, without which no claim can grow. Call it once the claims are bound: the Docker-less node
   * gives each new claim of a class that exists a folder.
   */
  allowExpansion(): Promise<void>;
  stop(): Promise<void>;
}

/** What ext4 leaves of a disk. */
const USABLE = 0.95;
const ANY_NODE = { nodeSelectorTerms: [{ matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'Exists' }] }] };

function sizeOption(quantity: string): string {
  const [, count, unit] = /^(\d+)([MG])i$/.exec(quantity) ?? [];
  if (!count) throw new Error(`A sized volume takes whole Mi or Gi, and not ${quantity}.`);
  return `size=${Math.round(Number(count) * (unit === 'G' ? 1024 : 1) * USABLE)}m`;
}

/**
 * On a cluster of one node, gives each claim a file system of its size, which grows with the claim. It is a tmpfs: that
 * needs only `mount` and ends with the node, while growing a mounted ext4 takes CAP_SYS_RESOURCE, which a CI container
 * may lack. What a pod writes to it counts as that pod's memory.
 */
export function startSizedVolumes(ns: TestNamespace): SizedVolumes {
  const storageClassName = ns.name;
  const root = `/run/berth-volumes/${ns.name}`;
  /** By the claim's UID. */
  const sizes = new Map<string, string>();

  async function provide({ metadata: { name, uid }, spec }: Json): Promise<void> {
    const { storage } = spec.resources.requests;
    if (sizes.get(uid) === storage) return;
    const [volume, path, capacity] = [`sized-${uid}`, `${root}/${uid}`, { storage }];
    if (sizes.has(uid)) {
      await ns.cluster.inNode('mount', '-o', `remount,${sizeOption(storage)}`, path);
      await ns.patch('persistentvolume', volume, { spec: { capacity } });
      const status = JSON.stringify({ status: { capacity } });
      await ns.kubectl('patch', 'pvc', name, '--subresource=status', '-p', status);
    } else {
      const mount = 'mkdir -p "$0" && mount -t tmpfs -o "mode=755,$1" tmpfs "$0" && mkdir -m 700 "$0/lost+found"';
      await ns.cluster.inNode('sh', '-c', mount, path, sizeOption(storage));
      await ns.create({
        apiVersion: 'v1',
        kind: 'PersistentVolume',
        metadata: { name: volume },
        spec: {
          storageClassName,
          capacity,
          accessModes: spec.accessModes,
          claimRef: { namespace: ns.name, name, uid },
          local: { path },
          nodeAffinity: { required: ANY_NODE },
        },
      });
    }
    sizes.set(uid, storage);
  }

  const ofClass = async (kind: string): Promise<Json[]> =>
    (await ns.list(kind)).filter(({ spec }) => spec.storageClassName === storageClassName);

  const stopping = new AbortController();
  async function serve(): Promise<void> {
    while (!stopping.signal.aborted) {
      for (const claim of await ofClass('persistentvolumeclaim')) await provide(claim);
      await sleep(250);
    }
  }
  const serving = serve();
  // `stop` throws it.
  serving.catch(() => {});

  let hasClass = false;
  return {
    storageClassName,
    async allowExpansion() {
      await ns.create({
        apiVersion: 'storage.k8s.io/v1',
        kind: 'StorageClass',
        metadata: { name: storageClassName },
        provisioner: 'kubernetes.io/no-provisioner',
        allowVolumeExpansion: true,
      });
      hasClass = true;
    },
    async stop() {
      stopping.abort();
      await serving.finally(async () => {
        if (hasClass) await ns.delete('storageclass', storageClassName);
        for (const { metadata } of await ofClass('persistentvolume'))
          await ns.delete('persistentvolume', metadata.name);
        // The memory comes free when the last pod has let go of it.
        await ns.cluster.inNode('sh', '-c', '[ ! -d "$0" ] || { umount --lazy "$0"/* && rm -r "$0"; }', root);
      });
    },
  };
}
