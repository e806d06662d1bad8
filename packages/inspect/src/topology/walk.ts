import { type ApplicationResource, LABELS } from '@berth/application';
import type { KubeClient, KubeObject } from '@berth/kube';
import { APPLICATION } from './built-in.ts';
import type { Catalog } from './catalog.ts';
import { Graph, type Topology, type TopologyNode } from './graph.ts';
import { healthOf } from './health.ts';
import { children, holders, type Neighbour, owners, type Sources, targets, type UnresolvedRef } from './neighbours.ts';
import { Reader } from './reader.ts';
import { kindNameOf } from './relationship.ts';

/**
 * How far the walk goes from an object. From what the Application `made`, it follows every relationship. From what is
 * merely `related`, only ownership: a shared Secret or issuer would otherwise draw in every other app that uses it.
 */
type Traversal = 'made' | 'related';

function nodeOf(object: KubeObject | UnresolvedRef, catalog: Catalog): TopologyNode {
  if ('metadata' in object) {
    const { apiVersion, kind, metadata } = object;
    const id = `${kindNameOf(object)}/${metadata.name}`;
    return { id, apiVersion, kind, name: metadata.name, health: healthOf(object) };
  }
  const { kindName, name, why } = object;
  const served = catalog.kinds.get(kindName);
  return {
    id: `${kindName}/${name}`,
    apiVersion: served?.apiVersion ?? '',
    kind: kindName.split('.')[0] ?? kindName,
    name,
    health:
      why === 'hidden'
        ? { state: 'none', message: 'Not readable' }
        : { state: 'missing', message: served ? 'Not found' : 'Kind not installed' },
  };
}

async function neighboursOf(sources: Sources, object: KubeObject, traversal: Traversal): Promise<Neighbour[]> {
  const kind = kindNameOf(object);
  if (traversal === 'related' && kind === APPLICATION) return [];
  const searches = [children(sources, object)];
  if (traversal === 'related') searches.push(owners(sources, object));
  for (const relationship of sources.catalog.relationships) {
    const { type, holder, target, oneWay } = relationship;
    if (target.kind === kind && !oneWay && (traversal === 'made' || type === 'label')) {
      searches.push(holders(sources, relationship, object));
    }
    if (holder.kind === kind && traversal === 'made' && target.kind !== APPLICATION) {
      searches.push(targets(sources, relationship, object));
    }
  }
  return (await Promise.all(searches)).flat();
}

const isMade = ({ type, direction }: Neighbour): boolean =>
  direction === 'out' && (type === 'owner' || type === 'label');

/** Berth's records, and the commands of all but the newest release, say nothing about what runs now. */
function isRecord(object: Neighbour['object'], { status }: ApplicationResource): boolean {
  if (!('metadata' in object)) return false;
  const component = object.metadata.labels?.[LABELS.component];
  if (component === 'config') return object.metadata.name !== status?.config?.snapshot;
  if (component !== 'release') return component === 'requests' || component === 'output';
  return object.kind === 'ConfigMap' || Number(object.metadata.labels?.[LABELS.release]) !== status?.release?.latest;
}

/** Everything that an Application made or is tied to, as far as the client's user may read. */
export async function readTopology(client: KubeClient, catalog: Catalog, root: ApplicationResource): Promise<Topology> {
  const sources = { catalog, reader: new Reader(client, catalog, root.metadata.namespace) };
  const graph = new Graph();
  graph.add(nodeOf(root, catalog));
  const waiting: Record<Traversal, KubeObject[]> = { made: [root], related: [] };

  for (const traversal of ['made', 'related'] as const) {
    while (waiting[traversal].length > 0) {
      const steps = await Promise.all(
        waiting[traversal].splice(0).map(async (from) => {
          const { id } = nodeOf(from, catalog);
          return (await neighboursOf(sources, from, traversal)).map((neighbour) => ({ ...neighbour, id }));
        }),
      );
      for (const step of steps.flat()) {
        const { id, object, type, direction } = step;
        if (isRecord(object, root)) continue;
        const node = nodeOf(object, catalog);
        const isOwner = type === 'owner' && direction === 'in';
        if (graph.add(node) && 'metadata' in object && !isOwner)
          waiting[isMade(step) ? traversal : 'related'].push(object);
        graph.connect(direction === 'out' ? { from: id, to: node.id, type } : { from: node.id, to: id, type });
      }
    }
  }
  return graph.finish(sources.reader.hidden);
}
