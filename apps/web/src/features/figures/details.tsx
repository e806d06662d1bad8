import type { ReactNode } from 'react';
import { Card } from '@/ui/card.tsx';
import { capitalize, formatAge, formatBytes, formatDuration } from '@/ui/format.ts';
import { Status } from '@/ui/status.tsx';
import { Table } from '@/ui/table.tsx';
import { type DatabaseFigures, useFigures } from './use-figures.ts';

type Details = NonNullable<DatabaseFigures['details']>;
type Session = NonNullable<Details['activity']>[number];

const count = (value: number): string => Math.round(value).toLocaleString();
const duration = (ms: number): string =>
  ms < 10 ? `${ms.toFixed(2)} ms` : ms < 120_000 ? formatDuration(ms) : formatAge(ms);
const NUMBER = 'whitespace-nowrap tabular-nums';

const statementColumn = {
  title: 'Statement',
  className: 'w-full min-w-24',
  cell: ({ statement }: { statement: string }) => (
    <code title={statement} className="line-clamp-3 text-xs wrap-anywhere">
      {statement}
    </code>
  ),
};

function stateOf({ pid, state, blockedBy, hasAdvisoryLock }: Session, all: Session[]): ReactNode {
  const blockers = blockedBy.map((each) => each || 'a prepared transaction');
  if (blockers.length > 0) return <Status tone="bad">Blocked by {blockers.join(', ')}</Status>;
  const blocked = all.filter((other) => other.blockedBy.includes(pid)).length;
  const own = state === 'idle' && hasAdvisoryLock ? 'Idle with an advisory lock' : capitalize(state);
  if (blocked === 0) return own;
  return <Status tone="warn">{state === 'active' ? `Blocks ${blocked}` : `${own}, blocks ${blocked}`}</Status>;
}

export function DetailCards(): ReactNode {
  const { data } = useFigures();
  if (data?.detailsDenial)
    return (
      <Card
        title="Tables and statements"
        description={`They are shown to those who may read the database's Secret. ${data.detailsDenial}`}
      />
    );
  const { activity, statements, tables }: Details = data?.details ?? {};
  const empty = (rows: unknown, none: string): string =>
    rows ? none : data ? "The primary doesn't answer." : 'Asking the primary.';
  return (
    <>
      <Card
        flush
        title="Running now"
        description="Longest first. An idle session shows its last statement. Values are left out."
      >
        <Table
          label="Running now"
          rows={activity ?? []}
          rowKey={({ pid }) => String(pid)}
          empty={empty(activity, 'Nothing is running.')}
          columns={[
            statementColumn,
            { title: 'State', cell: (session) => stateOf(session, activity ?? []) },
            { title: 'For', className: NUMBER, cell: ({ seconds }) => formatAge((seconds ?? 0) * 1000) },
            { title: 'Role', hideOnPhone: true, cell: ({ role }) => role },
            { title: 'Process', className: NUMBER, cell: ({ pid }) => pid },
          ]}
        />
      </Card>
      <Card flush title="Slowest statements" description="By their total time on this primary.">
        <Table
          label="Slowest statements"
          rows={(statements ?? []).map((row, index) => ({ ...row, key: String(index) }))}
          rowKey={({ key }) => key}
          empty={
            activity && !statements
              ? 'Add pg_stat_statements to the extensions.'
              : empty(statements, 'No statement has run yet.')
          }
          columns={[
            statementColumn,
            { title: 'Total', className: NUMBER, cell: ({ totalMs }) => duration(totalMs) },
            { title: 'Calls', className: NUMBER, cell: ({ calls }) => count(calls) },
            { title: 'Mean', className: NUMBER, hideOnPhone: true, cell: ({ meanMs }) => duration(meanMs) },
            { title: 'Longest', className: NUMBER, hideOnPhone: true, cell: ({ longestMs }) => duration(longestMs) },
          ]}
        />
      </Card>
      <Card flush title="Largest tables">
        <Table
          label="Largest tables"
          rows={tables ?? []}
          rowKey={({ name }) => name}
          empty={empty(tables, 'There is no table yet.')}
          columns={[
            {
              title: 'Table',
              className: 'w-full',
              cell: ({ name }) => <code className="text-xs wrap-anywhere">{name}</code>,
            },
            { title: 'Size', className: NUMBER, cell: ({ bytes }) => formatBytes(bytes ?? 0) },
            {
              title: 'Of it, indexes',
              className: NUMBER,
              hideOnPhone: true,
              cell: ({ indexBytes }) => formatBytes(indexBytes),
            },
            { title: 'Rows, about', className: NUMBER, cell: ({ rows }) => count(rows) },
          ]}
        />
      </Card>
    </>
  );
}
