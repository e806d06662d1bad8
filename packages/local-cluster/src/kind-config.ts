import { isAbsolute } from 'node:path';
import { KIND_NODE_IMAGE } from './docker-images.ts';

/** kind's configuration for the same cluster that the Docker-less node is. */
export function kindConfig(
  port: number,
  apiServerArgs: string[],
  nodes = 1,
): Record<string, unknown> & { nodes: object[] } {
  const flags = ['--enable-admission-plugins=NodeRestriction,OwnerReferencesPermissionEnforcement', ...apiServerArgs];
  const extraArgs = Object.fromEntries(
    flags.map((flag): [string, string] => {
      const [name = '', ...value] = flag.replace(/^--/, '').split('=');
      return [name, value.length > 0 ? value.join('=') : 'true'];
    }),
  );
  const files = Object.entries(extraArgs).filter(([, value]) => isAbsolute(value));
  const patches = [
    {
      kind: 'ClusterConfiguration',
      apiServer: {
        extraArgs,
        extraVolumes: files.map(([name, path]) => ({ name, hostPath: path, mountPath: path, readOnly: true })),
      },
    },
    { kind: 'KubeletConfiguration', maxPods: 250, syncFrequency: '5s', serializeImagePulls: false },
  ];
  return {
    kind: 'Cluster',
    apiVersion: 'kind.x-k8s.io/v1alpha4',
    networking: { apiServerAddress: '127.0.0.1', apiServerPort: port },
    kubeadmConfigPatches: patches.map((patch) => JSON.stringify(patch)),
    nodes: [
      {
        role: 'control-plane',
        image: KIND_NODE_IMAGE,
        extraMounts: files.map(([, path]) => ({ hostPath: path, containerPath: path, readOnly: true })),
      },
      // With workers, kind leaves the control plane's taint on, so pods run only on them.
      ...Array.from({ length: nodes > 1 ? nodes : 0 }, () => ({ role: 'worker', image: KIND_NODE_IMAGE })),
    ],
  };
}
