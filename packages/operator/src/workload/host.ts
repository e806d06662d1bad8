import { type Application, names } from '@berth/application';
import { kinds } from '@berth/kube';
import { type CacheReader, type ConditionFinding, type Readiness, stalled } from '@berth/plan';

/** Another Application is ahead of this one for its `ingress.host`. */
export interface HostConflict {
  /** The Ingress must not be written. One that serves another host stays as it is. */
  refusal?: Readiness;
  /** Both serve the host already, and neither is taken down. */
  shared?: ConditionFinding;
}

export function hostConflict({ name, namespace, ingress }: Application, read: CacheReader): HostConflict {
  const rival = ingress && read.hostRival(ingress);
  if (!rival) return {};
  const live = read.get(kinds.ingress, names(name).ingress)?.spec;
  // Whoever reads this status may have no right in another namespace.
  const other = rival.namespace === namespace ? `The Application ${rival.name}` : 'An Application in another namespace';
  const served = live?.rules?.[0]?.host;
  // Under another class, its Ingress would have no part in the rival's traffic yet.
  if (served === ingress.host && read.hostRival({ host: served, className: live?.ingressClassName })) {
    const message = `${other} also serves ${ingress.host}, and the ingress controller decides which gets the requests. Give one of them another ingress.host.`;
    return { shared: { reason: 'HostShared', message } };
  }
  const meanwhile = served ? `keeps its Ingress for ${served} as it is` : 'has no Ingress';
  const message = `${other} has the host ${ingress.host}, so this one ${meanwhile}. Choose another ingress.host, or free that one.`;
  return { refusal: stalled('HostTaken', message) };
}
