import { type Application, type ApplicationStatus, names } from '@berth/application';
import type { Ingress, Service } from '@berth/kube';
import { type ConditionFinding, ownedBy } from '@berth/plan';

/** Undefined without `spec.ingress`, or without a TCP port to lead to. */
export function renderIngress(app: Application, service: Service | undefined): Ingress | undefined {
  const port = service?.spec?.ports?.find(({ protocol }) => protocol === 'TCP')?.port;
  if (!app.ingress || !service || port === undefined) return undefined;
  const { host, className, tlsSecretName, annotations } = app.ingress;
  const backend = { service: { name: service.metadata.name, port: { number: port } } };
  return ownedBy(app, 'app', {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name: names(app.name).ingress, annotations },
    spec: {
      ingressClassName: className,
      tls: tlsSecretName ? [{ hosts: [host], secretName: tlsSecretName }] : undefined,
      rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }],
    },
  });
}

/** The settings of an Ingress that is left as it is. */
export function asServed(live: Ingress | undefined): Pick<Application, 'ingress'> {
  const host = live?.spec?.rules?.[0]?.host;
  return { ingress: host ? { host, tlsSecretName: live?.spec?.tls?.[0]?.secretName } : undefined };
}

/** A controller may publish its ports. They don't say which serves TLS, so only a single one goes into the URL. */
export function urlOf({ ingress }: Pick<Application, 'ingress'>, live?: Ingress): string | undefined {
  const [only, ...others] = live?.status?.loadBalancer?.ingress?.[0]?.ports ?? [];
  const port = only && others.length === 0 && ![80, 443].includes(only.port) ? `:${only.port}` : '';
  return ingress && `${ingress.tlsSecretName ? 'https' : 'http'}://${ingress.host}${port}`;
}

// A cloud takes a few minutes to make a load balancer.
const TAKEN_WITHIN_MS = 5 * 60_000;

interface IngressReport {
  status?: ApplicationStatus['ingress'];
  degraded?: ConditionFinding;
  recheckMs?: number;
}

/** A controller that serves an Ingress writes its own address into that Ingress's status. */
export function ingressReport(live: Ingress | undefined, now: number): IngressReport {
  if (!live) return {};
  const [first] = live.status?.loadBalancer?.ingress ?? [];
  if (first) return { status: { taken: true, address: first.hostname ?? first.ip } };
  const className = live.spec?.ingressClassName;
  const cure = className
    ? `Check that one runs for the class ${className}, and publishes its address.`
    : 'It has no class: set ingress.className, or install a controller with a default IngressClass.';
  const message = `No ingress controller has taken the Ingress, so its URL may not answer. ${cure}`;
  const recheckMs = Date.parse(live.metadata.creationTimestamp ?? '') + TAKEN_WITHIN_MS - now;
  const status = { taken: false, message };
  return recheckMs <= 0
    ? { status, degraded: { reason: 'IngressNotTaken', message } }
    : { status, recheckMs: recheckMs || undefined };
}
