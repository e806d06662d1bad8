export { type DatabaseFigures, readDatabaseFigures } from './database/read.ts';
export type { Figures } from './database/series.ts';
export { type ContainerSummary, type PodSummary, summarizePod } from './pod.ts';
export { type Catalog, loadCatalog } from './topology/catalog.ts';
export type { Topology, TopologyEdge, TopologyNode } from './topology/graph.ts';
export type { ObjectHealth } from './topology/health.ts';
export { readTopology } from './topology/walk.ts';
export { readUsage, type Usage } from './usage/read.ts';
export type { Amount, Totals } from './usage/totals.ts';
