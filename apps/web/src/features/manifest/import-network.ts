import { differ } from '@berth/application';
import { cleanManifest, untrackedMetadata } from './clean.ts';
import { describe } from './describe.ts';
import { asTree, compact, getIn, type Tree } from './tree.ts';
import { nameOf, namespaceOf, podLabelsOf, treesOf } from './workload.ts';

/** A part of the spec, and the documents that it comes from. */
export interface Network {
  spec: Tree;
  uses: Tree[];
  notes: string[];
}

/** What the cluster gives every Service, and what Berth's has in its own way. */
const ALLOCATED = ['selector', 'clusterIP', 'clusterIPs', 'ipFamilies', 'healthCheckNodePort'];
const SERVICE_DEFAULTS: Tree = {
  sessionAffinity: 'None',
  ipFamilyPolicy: 'SingleStack',
  internalTrafficPolicy: 'Cluster',
  allocateLoadBalancerNodePorts: true,
};

const ownMetadata = (document: Tree): Tree => asTree(untrackedMetadata(cleanManifest(document).metadata));

function became(document: Tree, field: string, lost: (string | false)[]): string {
  const all = [...lost, !!ownMetadata(document).labels && 'its labels'].filter(Boolean).join(', ');
  return `${describe(document)} became spec.${field}${all && `, without ${all}`}.`;
}

function selects(service: Tree, web: Tree): boolean {
  const selector = Object.entries(asTree(getIn(service, ['spec', 'selector'])));
  return selector.length > 0 && selector.every(([key, value]) => podLabelsOf(web)[key] === value);
}

const isHeadless = (service: Tree): boolean => getIn(service, ['spec', 'clusterIP']) === 'None';

/** Berth's Ingress leads to the first port, so `first` goes there. */
function fromService(service: Tree, first: Tree = {}): Network {
  const { type, ports, loadBalancerClass, loadBalancerSourceRanges, externalTrafficPolicy, ...rest } = asTree(
    service.spec,
  );
  const isFirst = ({ port, name }: Tree): number => Number(first.name ? name === first.name : port === first.number);
  const ordered = treesOf(ports).toSorted((a, b) => isFirst(b) - isFirst(a));
  const settings = compact({
    type: type === 'ClusterIP' ? undefined : type,
    annotations: ownMetadata(service).annotations,
    ports: ordered.length > 0 ? ordered.map(({ nodePort: _, ...port }) => port) : undefined,
    loadBalancerClass,
    loadBalancerSourceRanges,
    externalTrafficPolicy,
  });
  const lost = Object.keys(rest).filter((key) => !ALLOCATED.includes(key) && differ(rest[key], SERVICE_DEFAULTS[key]));
  const nodePorts = ordered.some(({ nodePort }) => nodePort) && 'its nodePorts (the old one holds them)';
  return {
    spec: { ...compact({ service: settings }) },
    uses: [service],
    notes: [became(service, 'service', [...lost, nodePorts])],
  };
}

interface Route {
  host: unknown;
  path: string;
  backend: Tree;
}

const routesOf = (ingress: Tree): Route[] =>
  treesOf(getIn(ingress, ['spec', 'rules'])).flatMap(({ host, http }) =>
    treesOf(getIn(http, ['paths'])).map(({ path, backend }) => ({
      host,
      path: typeof path === 'string' ? path : '/',
      backend: asTree(getIn(backend, ['service'])),
    })),
  );

/** Berth's Ingress takes a whole host, which must not be made of a route for a part of one. */
const wholeHostTo = (service: Tree, ingress: Tree): Route | undefined =>
  routesOf(ingress).find(({ host, path, backend }) => host && path === '/' && backend.name === nameOf(service));

function fromIngress(ingress: Tree, { host }: Route): Network {
  const { ingressClassName, tls, rules: _, ...rest } = asTree(ingress.spec);
  const wildcard = String(host).replace(/^[^.]+/, '*');
  const certificate = treesOf(tls).find(({ hosts }) =>
    [hosts ?? host].flat().some((each) => each === host || each === wildcard),
  );
  const settings = compact({
    host,
    className: ingressClassName,
    tlsSecretName: certificate?.secretName,
    annotations: ownMetadata(ingress).annotations,
  });
  const routes = routesOf(ingress)
    .filter((route) => route.host !== host || route.path !== '/')
    .map((route) => `the route ${typeof route.host === 'string' ? route.host : '*'}${route.path}`);
  const lost = [
    ...routes,
    ...Object.keys(rest),
    !!certificate && !certificate.secretName && 'its TLS, which names no Secret',
  ];
  return { spec: { ingress: settings }, uses: [ingress], notes: [became(ingress, 'ingress', lost)] };
}

/** The Service that selects a Deployment's pods, and the Ingress that leads there. */
export function findNetwork(web: Tree, documents: Tree[]): Network {
  const nearby = documents.filter((document) => namespaceOf(document) === namespaceOf(web));
  const services = nearby.filter((each) => each.kind === 'Service' && selects(each, web) && !isHeadless(each));
  const [published] = services.flatMap((service) =>
    nearby.flatMap((ingress) => {
      const route = ingress.kind === 'Ingress' && wholeHostTo(service, ingress);
      return route ? { service, ingress, route } : [];
    }),
  );
  const service = published?.service ?? services[0];
  const parts = [
    ...(service ? [fromService(service, asTree(published?.route.backend.port))] : []),
    ...(published ? [fromIngress(published.ingress, published.route)] : []),
  ];
  return {
    spec: Object.fromEntries(parts.flatMap(({ spec }) => Object.entries(spec))),
    uses: parts.flatMap(({ uses }) => uses),
    notes: parts.flatMap(({ notes }) => notes),
  };
}
