import { type ApplicationResource, LABELS } from '@berth/application';
import { type Informer, type Ingress, keyOf, refOf } from '@berth/kube';
import type { HostRival } from '@berth/plan';

/** An Application's wish for a host, or its Ingress that serves one. */
interface Claim {
  key: string;
  host: string;
  className?: string;
  /** Compared item by item. The lowest is the earliest. */
  order: number[];
}

type Source = 'ingress' | 'spec';

const createdAt = ({ metadata }: Ingress | ApplicationResource): number =>
  Date.parse(metadata.creationTimestamp ?? '') || 0;

const byOrder = (a: Claim, b: Claim): number =>
  a.order.map((value, index) => value - (b.order[index] ?? 0)).find(Boolean) ?? a.key.localeCompare(b.key);

function ofIngress(ingress: Ingress): Claim | undefined {
  const [name, host] = [ingress.metadata.labels?.[LABELS.application], ingress.spec?.rules?.[0]?.host];
  if (!name || !host) return undefined;
  const key = keyOf({ namespace: ingress.metadata.namespace, name });
  return { key, host, className: ingress.spec?.ingressClassName, order: [0, createdAt(ingress)] };
}

/** Which Application has each host name: the one whose Ingress serves it, or else the one that asked first. */
export class HostClaims {
  readonly #byOwner = new Map<string, Claim>();
  readonly #byHost = new Map<string, Set<Claim>>();
  readonly #listeners = new Set<(applicationKey: string) => void>();
  /** Zero until the first lists are in, whose order means nothing. */
  #arrivals = 0;

  constructor(
    applications: Pick<Informer<ApplicationResource>, 'subscribe'>,
    ingresses: Pick<Informer<Ingress>, 'subscribe'>,
  ) {
    applications.subscribe(({ before, after }) => {
      const { metadata } = after ?? before ?? {};
      if (!metadata) return;
      if (before?.metadata.uid !== metadata.uid) this.#set('spec', keyOf(metadata), undefined);
      this.#set('spec', keyOf(metadata), after && this.#ofSpec(after));
    });
    ingresses.subscribe(({ before, after }) => {
      const { metadata } = after ?? before ?? {};
      if (metadata) this.#set('ingress', keyOf(metadata), after && ofIngress(after));
    });
  }

  /** From now on, claims count in the order in which they are seen, so none overtakes an Ingress that is being written. */
  synced(): void {
    this.#arrivals ||= 1;
  }

  /** The Application that is ahead of this one for the host. Controllers of different classes share no traffic. */
  rivalOf(key: string, { host, className }: { host: string; className?: string }): HostRival | undefined {
    const [first] = [...(this.#byHost.get(host) ?? [])]
      .filter((claim) => !className || !claim.className || claim.className === className)
      .sort(byOrder);
    return first && first.key !== key ? refOf(first.key) : undefined;
  }

  /** Names each Application for which the answer of `rivalOf` may have changed. */
  subscribe(listener: (applicationKey: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #ofSpec(resource: ApplicationResource): Claim | undefined {
    const { metadata, spec, status } = resource;
    if (!spec.ingress) return undefined;
    const { host, className } = spec.ingress;
    const known = this.#byOwner.get(`spec ${keyOf(metadata)}`);
    // The status tells who had the host, if its Ingress was deleted while Berth was not running.
    const hadHost = URL.parse(status?.url ?? '')?.hostname === host;
    const order =
      known?.host === host && known.className === className
        ? known.order
        : [1, this.#arrivals && this.#arrivals++, Number(!hadHost), createdAt(resource)];
    return { key: keyOf(metadata), host, className, order };
  }

  #set(source: Source, objectKey: string, claim: Claim | undefined): void {
    const owner = `${source} ${objectKey}`;
    const old = this.#byOwner.get(owner);
    if (old?.host === claim?.host && old?.className === claim?.className && old?.key === claim?.key) return;
    this.#byOwner.delete(owner);
    const earlier = old && this.#byHost.get(old.host);
    if (old && earlier?.delete(old) && earlier.size === 0) this.#byHost.delete(old.host);
    if (claim) {
      this.#byOwner.set(owner, claim);
      this.#byHost.set(claim.host, (this.#byHost.get(claim.host) ?? new Set<Claim>()).add(claim));
    }
    // A new wish goes last, and so changes nothing for the others.
    const hosts = [old?.host, source === 'ingress' ? claim?.host : undefined];
    const affected = hosts.flatMap((host) => [...(this.#byHost.get(host ?? '') ?? [])].map(({ key }) => key));
    for (const key of new Set(affected)) {
      if (key !== (claim ?? old)?.key) for (const listener of this.#listeners) listener(key);
    }
  }
}
