import { type ApplicationResource, LABELS, names, processName } from '@berth/application';
import type { Deployment } from '@berth/kube';

export const deploymentsOf = (application: string): string =>
  `${LABELS.application}=${application},${LABELS.component} in (app,process)`;

/** How the Deployments differ from a status that says Ready. A status stays as it is while Berth is down. */
export function contradiction(
  { metadata: { name, uid }, spec, status }: ApplicationResource,
  deployments: Deployment[],
): string | undefined {
  const latest = status?.release?.latest;
  const web = names(name).deployment;
  const workers = Object.entries(spec.processes ?? {}).flatMap(([process, { schedule }]) =>
    schedule ? [] : processName(name, process, false),
  );
  const problemOf = (wanted: string): string | undefined => {
    const deployment = deployments.find(
      ({ metadata }) => metadata.name === wanted && metadata.ownerReferences?.some((owner) => owner.uid === uid),
    );
    if (!deployment || deployment.metadata.deletionTimestamp) return 'is missing';
    const { annotations, generation } = deployment.metadata;
    if (annotations?.[LABELS.release] !== String(latest)) return `doesn't have release ${latest}`;
    if (wanted === web && generation !== status?.deployment?.observedGeneration) return 'has changed since';
    const { observedGeneration, replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = deployment.status ?? {};
    const isOut = [replicas, updatedReplicas, availableReplicas].every((count) => count === deployment.spec?.replicas);
    return isOut && observedGeneration === generation ? undefined : 'has pods that are not up to date and ready';
  };
  for (const each of [web, ...workers]) {
    const problem = problemOf(each);
    if (problem) return `The status says Ready, but the Deployment ${each} ${problem}.`;
  }
  return undefined;
}
