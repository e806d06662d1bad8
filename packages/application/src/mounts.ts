import { GROUP } from './metadata.ts';
import { fitName, JOB } from './names.ts';
import type { PodTemplate } from './schema/application.ts';

const PREFIX = `mounts.${GROUP}/`;

/** On each pod that has a claim. The scheduler keeps writers apart by it, also while Berth is away. */
export const mountLabel = (claim: string): string => PREFIX + fitName(claim, '', JOB);

/** On each pod of an Application that has a claim of one node. One label for all, since an affinity counts only pods that match all its terms. */
export const ON_ONE_NODE = `placement.${GROUP}/with`;

/** The label's value: the pod is the only writer, one of many, or only reads. */
export type Mount = 'one' | 'many' | 'reader';

export const writesAlone = (metadata: { labels?: Record<string, string> } | undefined): boolean =>
  Object.entries(metadata?.labels ?? {}).some(([key, value]) => key.startsWith(PREFIX) && value === 'one');

/** For a pod beside the app's own, which would otherwise wait for it to end. `claims` are those left out. */
export function withoutLoneClaims({ metadata, spec }: PodTemplate): { template: PodTemplate; claims: string[] } {
  const labels = metadata?.labels ?? {};
  const lone = (spec.volumes ?? []).flatMap(({ name, persistentVolumeClaim: source }) =>
    source && labels[mountLabel(source.claimName)] === 'one' ? { name, claim: source.claimName } : [],
  );
  const [keys, volumes] = [lone.map(({ claim }) => mountLabel(claim)), lone.map(({ name }) => name)];
  const unmounted = <T extends PodTemplate['spec']['containers'][number]>(container: T): T => ({
    ...container,
    volumeMounts: container.volumeMounts?.filter(({ name }) => !volumes.includes(name)),
  });
  const { affinity } = spec;
  const apart = affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.filter(
    ({ labelSelector }) => !labelSelector?.matchExpressions?.some(({ key }) => keys.includes(key)),
  );
  return {
    claims: lone.map(({ claim }) => claim),
    template: {
      metadata: {
        ...metadata,
        labels: Object.fromEntries(Object.entries(labels).filter(([key]) => !keys.includes(key))),
      },
      spec: {
        ...spec,
        volumes: spec.volumes?.filter(({ name }) => !volumes.includes(name)),
        containers: spec.containers.map(unmounted),
        initContainers: spec.initContainers?.map(unmounted),
        affinity: affinity && {
          ...affinity,
          podAntiAffinity: { ...affinity.podAntiAffinity, requiredDuringSchedulingIgnoredDuringExecution: apart },
        },
      },
    },
  };
}
