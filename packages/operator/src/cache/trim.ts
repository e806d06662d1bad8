import { API_VERSION, diffFields, KIND, LAST_APPLIED, OPERATOR_MANAGER } from '@berth/application';
import type { HorizontalPodAutoscaler, KubeObject, ManagedFields, Pod } from '@berth/kube';
import { SCRIPTS_VOLUME, shareScripts } from '@berth/postgres';
import { attributionOf } from '../engine/attribution.ts';

/** Of managedFields, which are half of an object's size, keeps only the other field managers and their times. */
export function trimManagers<T extends KubeObject>(object: T): T {
  const others = object.metadata.managedFields?.flatMap(({ manager, time, subresource }): ManagedFields[] =>
    manager === OPERATOR_MANAGER || subresource === 'status' ? [] : [{ manager, time }],
  );
  object.metadata.managedFields = others?.length ? others : undefined;
  return object;
}

export function trim<T extends KubeObject>(child: T): T {
  attributionOf(child);
  if (child.kind === 'ConfigMap') shareScripts(child);
  return trimManagers(child);
}

/** The last-applied annotation is a second copy of the spec, inline secrets and all. */
export function trimApplication<T extends KubeObject>(application: T): T {
  const { [LAST_APPLIED]: _, ...annotations } = application.metadata.annotations ?? {};
  application.metadata.annotations = annotations;
  return trimManagers(application);
}

export function trimPod({ apiVersion, kind, metadata, spec, status }: Pod): Pod {
  type Containers = NonNullable<Pod['spec']>['containers'];
  const outline = (containers: Containers): Containers =>
    containers.map(({ name, image, resources, restartPolicy }) => ({ name, image, resources, restartPolicy }));
  return {
    apiVersion,
    kind,
    metadata: { ...metadata, managedFields: undefined },
    spec: spec && {
      nodeName: spec.nodeName,
      volumes: spec.volumes?.filter(({ name }) => name === SCRIPTS_VOLUME),
      containers: outline(spec.containers),
      initContainers: spec.initContainers && outline(spec.initContainers),
    },
    status,
  };
}

/** Only autoscalers that target a Deployment or an Application, and of those only the target. */
export function trimAutoscaler(autoscaler: HorizontalPodAutoscaler): HorizontalPodAutoscaler | undefined {
  const { apiVersion, kind, metadata, spec } = autoscaler;
  const isOurs = spec?.scaleTargetRef.kind === KIND && spec.scaleTargetRef.apiVersion === API_VERSION;
  if (!spec || !(isOurs || spec.scaleTargetRef.kind === 'Deployment')) return undefined;
  const { name, namespace, uid, resourceVersion } = metadata;
  const { scaleTargetRef, maxReplicas } = spec;
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, uid, resourceVersion },
    spec: { scaleTargetRef, maxReplicas },
  };
}

const SAME_WRITE_MS = 2000;

function onlyRemoves(before: KubeObject & { spec?: unknown }, after: KubeObject & { spec?: unknown }): boolean {
  const changes = diffFields(before.spec, after.spec);
  return changes.length > 0 && changes.every((change) => change.after === undefined);
}

/**
 * The field manager behind a change between two trimmed objects. A write that only removes fields records no manager.
 */
export function writerOf(after: KubeObject, before?: KubeObject): string | undefined {
  const earlier = before?.metadata.managedFields ?? [];
  // An entry of the scale subresource has no time.
  const newestFirst = (after.metadata.managedFields ?? []).toSorted((a, b) =>
    (b.time ?? '').localeCompare(a.time ?? ''),
  );
  const changed = newestFirst.find(
    (entry) => !earlier.some((e) => e.manager === entry.manager && e.time === entry.time),
  );
  if (!changed && before && onlyRemoves(before, after)) return undefined;
  const justNow = newestFirst.find(({ time }) => time && Date.now() - Date.parse(time) < SAME_WRITE_MS);
  return (changed ?? justNow ?? newestFirst.find(({ time }) => !time))?.manager;
}
