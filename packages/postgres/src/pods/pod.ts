import type { PodTemplate } from '@berth/application';
import type { ConfigMap } from '@berth/kube';
import { SCRIPTS_PATH, SCRIPTS_VOLUME } from '../layout.ts';

export type PodSpec = PodTemplate['spec'];
export type Container = PodSpec['containers'][number];

/** Keeps kubelet from expanding `$(NAME)` in someone's text. */
export const literal = (text: string): string => text.replaceAll('$', '$$$$');

/** A pod that runs one of Berth's scripts in the database's image, as `podTemplate` completes it. */
export function scriptPod(scripts: ConfigMap, script: string, container: Container, spec: Partial<PodSpec>): PodSpec {
  return {
    enableServiceLinks: false,
    ...spec,
    containers: [
      {
        command: [script.endsWith('.py') ? 'python3' : 'bash', `${SCRIPTS_PATH}/${script}`],
        terminationMessagePolicy: 'FallbackToLogsOnError',
        securityContext: {
          allowPrivilegeEscalation: false,
          readOnlyRootFilesystem: true,
          capabilities: { drop: ['ALL'] },
        },
        ...container,
        volumeMounts: [
          { name: SCRIPTS_VOLUME, mountPath: SCRIPTS_PATH },
          { name: 'tmp', mountPath: '/tmp' },
          ...(container.volumeMounts ?? []),
        ],
      },
    ],
    volumes: [
      { name: SCRIPTS_VOLUME, configMap: { name: scripts.metadata.name } },
      { name: 'tmp', emptyDir: {} },
      ...(spec.volumes ?? []),
    ],
  };
}
