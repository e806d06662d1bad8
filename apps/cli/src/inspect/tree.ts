import { loadCatalog, readTopology, type Topology, type TopologyEdge } from '@berth/inspect';
import { type ClusterFlags, findApplication } from './cluster.ts';
import type { Report } from './report.ts';
import { table } from './table.ts';

interface Branch {
  parent: string;
  id: string;
  relation: string;
}

const RELATIONS: Record<TopologyEdge['type'], { forward: string; backward: string }> = {
  owner: { forward: 'owned', backward: 'owner' },
  label: { forward: 'labelled', backward: 'named by a label' },
  annotation: { forward: 'named by an annotation', backward: 'names it in an annotation' },
  specproperty: { forward: 'named in the spec', backward: 'names it in its spec' },
};

/** Puts each object under one other: its owner where it has one in the tree, else whatever leads to it. */
function branchesOf({ nodes, edges }: Topology): Branch[] {
  const candidates = [
    ...edges
      .toSorted((a, b) => Number(b.type === 'owner') - Number(a.type === 'owner'))
      .map(({ from, to, type }) => ({ parent: from, id: to, relation: RELATIONS[type].forward })),
    ...edges.map(({ from, to, type }) => ({ parent: to, id: from, relation: RELATIONS[type].backward })),
  ];
  const placed = new Set([nodes[0]?.id]);
  const branches: Branch[] = [];
  for (;;) {
    const next = candidates.find(({ parent, id }) => placed.has(parent) && !placed.has(id));
    if (!next) return branches;
    placed.add(next.id);
    branches.push(next);
  }
}

export function drawTree(topology: Topology): string {
  const { nodes, hidden, truncated } = topology;
  const below = Map.groupBy(branchesOf(topology), ({ parent }) => parent);
  const rows = (id: string, relation: string, lead: string, indent: string): string[][] => {
    const node = nodes.find((each) => each.id === id);
    if (!node) return [];
    const { state, message = '' } = node.health;
    return [
      [`${lead}${node.kind}/${node.name}`, relation, state === 'none' ? '' : state, message],
      ...(below.get(id) ?? []).flatMap((branch, index, { length }) =>
        index === length - 1
          ? rows(branch.id, branch.relation, `${indent}└─ `, `${indent}   `)
          : rows(branch.id, branch.relation, `${indent}├─ `, `${indent}│  `),
      ),
    ];
  };
  return [
    table([['OBJECT', 'RELATION', 'HEALTH', 'DETAIL'], ...rows(nodes[0]?.id ?? '', '', '', '')]),
    ...(hidden.length > 0 ? [`Could not read: ${hidden.join(', ')}.`] : []),
    ...(truncated ? [`Only the first ${nodes.length} objects are shown.`] : []),
  ].join('\n\n');
}

export async function tree(name: string, flags: ClusterFlags): Promise<Report> {
  const { client, resource } = await findApplication(name, flags);
  const topology = await readTopology(client, await loadCatalog(client), resource);
  return { json: topology, text: drawTree(topology) };
}
