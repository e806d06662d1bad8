import Link from 'next/link';
import type { ReactNode } from 'react';
import type { Outputs } from '@/client/api.ts';
import { applicationPath } from '@/client/routes.ts';
import { humanize, plural } from '@/ui/format.ts';
import { LongName } from '@/ui/long-name.tsx';
import { Status } from '@/ui/status.tsx';
import { Age } from '@/ui/time.tsx';
import type { Filters } from './filters.ts';
import { HealthStatus } from './health.tsx';

export type Row = Outputs['application']['list']['items'][number];

interface Column {
  title: string;
  sort?: Filters['sort'];
  className: string;
  cell: (row: Row) => ReactNode;
}

const none = <span className="text-muted">–</span>;

export const columns: Column[] = [
  {
    title: 'Name',
    sort: 'name',
    className: '',
    cell: (row) => (
      <>
        <Link
          href={applicationPath(row)}
          prefetch={false}
          className="block font-medium outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2"
        >
          <LongName>{row.displayName || row.name}</LongName>
        </Link>
        <p className="flex gap-1 text-xs text-muted">
          <span className="min-w-0 md:hidden">
            <LongName>{row.namespace}</LongName>
          </span>
          {row.displayName && (
            <>
              <span className="md:hidden">/</span>
              <LongName>{row.name}</LongName>
            </>
          )}
        </p>
      </>
    ),
  },
  { title: 'Namespace', sort: 'namespace', className: 'w-34 text-muted max-md:hidden', cell: (row) => row.namespace },
  {
    title: 'Health',
    sort: 'health',
    className: 'w-36 sm:w-48',
    cell: ({ health }) => (
      <>
        <HealthStatus state={health.state} />
        {health.state !== 'ready' && health.state !== 'suspended' && (
          <p className="truncate pl-5 text-xs text-muted">{humanize(health.reason)}</p>
        )}
      </>
    ),
  },
  {
    title: 'Replicas',
    sort: 'replicas',
    className: 'w-24 tabular-nums max-sm:hidden',
    cell: (row) => `${Math.min(row.readyReplicas, row.replicas)} / ${row.replicas}`,
  },
  {
    title: 'Image',
    className: 'w-52 font-mono text-xs max-lg:hidden',
    cell: ({ images: [image = '', ...others] }) => (
      <>
        {image.split('/').at(-1)} {others.length > 0 && <span className="text-muted">+{others.length}</span>}
      </>
    ),
  },
  {
    title: 'Database',
    className: 'w-36 max-xl:hidden',
    cell: ({ database }) =>
      database ? (
        <Status tone={database.ready ? 'good' : 'warn'}>
          {database.external
            ? database.ready
              ? 'External'
              : 'Not ready'
            : `${Math.min(database.readyMembers, database.members)} / ${database.members} ready`}
        </Status>
      ) : (
        none
      ),
  },
  {
    title: 'Secret',
    className: 'w-32 max-xl:hidden',
    cell: ({ secret }) =>
      secret ? (
        <Status tone={secret.ready ? 'good' : 'warn'}>{secret.ready ? plural(secret.keys, 'key') : 'Not ready'}</Status>
      ) : (
        none
      ),
  },
  { title: 'Age', sort: 'age', className: 'w-18 text-muted max-sm:hidden', cell: (row) => <Age of={row.createdAt} /> },
];
