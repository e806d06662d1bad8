import { type ApplicationSpec, healthCheckTarget, type PodTemplate } from '@berth/application';

type PodSpec = PodTemplate['spec'];
type Container = PodSpec['containers'][number];

/** Services and ingress controllers learn of a stopping pod only after kubelet has. */
const DRAIN_SECONDS = 10;
const USUAL_GRACE_SECONDS = 30;

const firstTcpPort = ({ ports }: Container): number | undefined =>
  ports?.find(({ protocol = 'TCP' }) => protocol === 'TCP')?.containerPort;

/** What the container has of its own stays. `hasSuccessor`: another pod serves while this one stops. */
export function withHealthCheck(
  spec: PodSpec,
  healthCheck: ApplicationSpec['healthCheck'],
  { hasSuccessor = true } = {},
): PodSpec {
  const container = healthCheckTarget(spec);
  const port = container && firstTcpPort(container);
  if (!healthCheck || !container || !port) return spec;
  const connects = { tcpSocket: { port }, timeoutSeconds: 5 };
  const answers = healthCheck === true ? connects : { httpGet: { path: healthCheck, port }, timeoutSeconds: 5 };
  const drains = hasSuccessor && !container.lifecycle?.preStop;
  const checked: Container = {
    ...container,
    startupProbe: container.startupProbe ?? { ...answers, periodSeconds: 1, failureThreshold: 600 },
    readinessProbe: container.readinessProbe ?? { ...answers, periodSeconds: 2, failureThreshold: 3 },
    // Not the path: that may fail with the database, and a restart wouldn't help.
    livenessProbe: container.livenessProbe ?? { ...connects, periodSeconds: 10, failureThreshold: 6 },
    lifecycle: drains
      ? { ...container.lifecycle, preStop: { sleep: { seconds: DRAIN_SECONDS } } }
      : container.lifecycle,
  };
  return {
    ...spec,
    containers: spec.containers.map((each) => (each === container ? checked : each)),
    terminationGracePeriodSeconds:
      (spec.terminationGracePeriodSeconds ?? USUAL_GRACE_SECONDS) + (drains ? DRAIN_SECONDS : 0),
  };
}
