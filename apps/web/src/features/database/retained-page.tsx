'use client';

import { parseQuantity } from '@berth/application';
import { useQuery } from '@tanstack/react-query';
import { Archive, ArchiveRestore, Lock, Trash2 } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { api, client, type Outputs } from '@/client/api.ts';
import { reachQuery, useDenials } from '@/client/rights.ts';
import { applicationPath } from '@/client/routes.ts';
import { Button, ButtonLink } from '@/ui/button.tsx';
import { Confirm } from '@/ui/confirm.tsx';
import { formatBytes, plural } from '@/ui/format.ts';
import { Notice } from '@/ui/notice.tsx';
import { PageHeader } from '@/ui/page.tsx';
import { Empty, Loaded, Skeleton } from '@/ui/states.tsx';
import { Table } from '@/ui/table.tsx';
import { Ago } from '@/ui/time.tsx';
import { RetainedDependencies, retainedDependenciesQuery } from '../dependencies/retained.tsx';
import { RetainedVolumes, retainedVolumesQuery } from '../volumes/retained.tsx';

type Retained = Outputs['database']['retained'][number];

const volumesOf = ({ claims }: Retained): string =>
  `${plural(claims.length, 'volume')}, ${formatBytes(claims.reduce((sum, { size }) => sum + parseQuantity(size), 0))}`;

export function RetainedPage(): ReactNode {
  const retained = useQuery(api.database.retained.queryOptions());
  const reach = useQuery(reachQuery);
  const denial = reach.data?.retained;
  const [purging, setPurging] = useState<Retained>();
  return (
    <>
      <PageHeader
        title="Retained data"
        description="Databases, volumes and dependencies that no Application uses. An Application of the same name gets them back."
      />
      {denial && Boolean(retained.data?.length) && (
        <Notice tone="warn" title="There may be more than you can see">
          {denial}
        </Notice>
      )}
      <Loaded query={retained} height="h-64">
        {(rows) =>
          rows.length === 0 ? (
            reach.isPending ? (
              <Skeleton className="h-64" />
            ) : (
              <NoRows denial={denial} />
            )
          ) : (
            <div className="overflow-clip rounded-lg border bg-surface">
              <Table
                label="Retained databases"
                rows={rows}
                rowKey={({ namespace, name }) => `${namespace}/${name}`}
                empty=""
                columns={[
                  {
                    title: 'Application',
                    cell: (row) => (
                      <Link
                        href={applicationPath(row, row.applicationExists ? undefined : 'history')}
                        prefetch={false}
                        className="font-medium hover:underline"
                      >
                        {row.name}
                      </Link>
                    ),
                  },
                  { title: 'Namespace', cell: (row) => row.namespace },
                  {
                    title: 'Why',
                    hideOnPhone: true,
                    cell: (row) => (row.applicationExists ? 'Its database is off' : 'The Application was deleted'),
                  },
                  { title: 'Storage', cell: volumesOf, hideOnPhone: true },
                  {
                    title: 'Last used',
                    cell: ({ lastUsedAt }) => (lastUsedAt ? <Ago of={lastUsedAt} /> : 'Unknown'),
                    className: 'text-muted',
                    hideOnPhone: true,
                  },
                  {
                    title: 'Actions',
                    cell: (row) => <RowActions row={row} onPurge={() => setPurging(row)} />,
                    className: 'text-right',
                  },
                ]}
              />
            </div>
          )
        }
      </Loaded>
      <RetainedVolumes />
      <RetainedDependencies />
      {purging && (
        <Confirm
          danger
          title={`Purge the database of ${purging.name}?`}
          description={`Its data (${volumesOf(purging)}), credentials and backups in ${purging.namespace} are deleted for good. An archive in S3 stays, and an Application of this name that names it gets that data back.`}
          verb="Purge"
          done={`The database of ${purging.name} was purged`}
          mustType={purging.name}
          run={() =>
            client.database.purge.mutate({ namespace: purging.namespace, name: purging.name, confirm: purging.name })
          }
          onClose={() => setPurging(undefined)}
        />
      )}
    </>
  );
}

function NoRows({ denial }: { denial: string | null | undefined }): ReactNode {
  const others = [useQuery(retainedDependenciesQuery).data, useQuery(retainedVolumesQuery).data];
  if (others.some((each) => each?.length) && !denial) return <p className="text-muted">No database is retained.</p>;
  return denial ? (
    <Empty icon={Lock} title="You can't see all retained databases">
      {denial}
    </Empty>
  ) : (
    <Empty icon={Archive} title="Nothing is retained">
      When you switch a database off or delete its Application, its volumes, credentials and backups wait here.
    </Empty>
  );
}

function RowActions({ row, onPurge }: { row: Retained; onPurge: () => void }): ReactNode {
  const { namespace, name, applicationExists } = row;
  const denials = useDenials({ namespace, name });
  return (
    <span className="flex flex-wrap justify-end gap-2">
      <ButtonLink
        href={`/retained/${namespace}/${name}`}
        icon={ArchiveRestore}
        disabledReason={denials.read ?? (applicationExists ? denials.edit : denials.create)}
      >
        Bring back
      </ButtonLink>
      <Button icon={Trash2} disabledReason={denials.purge} onClick={onPurge}>
        Purge
      </Button>
    </span>
  );
}
