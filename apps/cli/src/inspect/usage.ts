import { formatBytes } from '@berth/application';
import { type Amount, readUsage, type Totals, type Usage } from '@berth/inspect';
import { type ClusterFlags, findApplication } from './cluster.ts';
import type { Report } from './report.ts';
import { table } from './table.ts';

const NOTES: Record<Usage['metrics'], string> = {
  available: '',
  absent: 'Live use is unknown: the cluster does not serve metrics.k8s.io.',
  forbidden: 'Live use is unknown: you need the right to list pods.metrics.k8s.io.',
};

const cores = (amount: number): string => (Number.isInteger(amount) ? String(amount) : `${Math.round(amount * 1000)}m`);

/** As a quantity, such as `1.5Gi`, so that a column has no space in it. */
const bytes = (amount: number): string => formatBytes(amount).replaceAll(/ |B$/g, '');

const columns = ({ requested, limit, partialLimit, used }: Amount, format: (amount: number) => string): string[] => [
  format(requested),
  partialLimit ? `${format(partialLimit.limit)}+` : limit === null ? 'none' : format(limit),
  used === undefined ? '-' : format(used),
];

const row = (title: string, { pods, cpu, memory, storage }: Totals): string[] => [
  title,
  String(pods),
  ...columns(cpu, cores),
  ...columns(memory, bytes),
  bytes(storage),
];

export async function usage(name: string, flags: ClusterFlags): Promise<Report> {
  const { client, ref } = await findApplication(name, flags);
  const result = await readUsage(client, ref);
  const rows = [
    ['PART', 'PODS', 'CPU REQUEST', 'LIMIT', 'USED', 'MEMORY REQUEST', 'LIMIT', 'USED', 'STORAGE'],
    ...result.parts.map((part) => row(part.component, part)),
    row('total', result.total),
  ];
  const isPartial = result.total.cpu.partialLimit ?? result.total.memory.partialLimit;
  const notes = [isPartial && '+ Some containers have no limit.', NOTES[result.metrics]].filter(Boolean);
  return { json: result, text: `${table(rows)}\n\n${notes.join('\n')}` };
}
