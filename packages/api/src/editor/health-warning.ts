import { type ApplicationSpec, healthCheckTarget } from '@berth/application';

/** Warns of a health check that can't work, and of a port that gets traffic unchecked. */
export function healthWarnings({ template, healthCheck }: ApplicationSpec): string[] {
  const target = healthCheckTarget(template.spec);
  if (healthCheck) {
    return target ? [] : ['healthCheck needs a container with a TCP port. Without one, the Application stalls.'];
  }
  if (!target || target.readinessProbe) return [];
  return [
    `The container ${target.name} has a port, and neither a health check nor a readiness probe. New pods get requests before they listen, so each rollout can fail some. Set healthCheck.`,
  ];
}
