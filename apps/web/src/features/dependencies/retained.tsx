import { dependencyName } from '@berth/application';
import { useQuery } from '@tanstack/react-query';
import { ArchiveRestore, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, client, type Outputs } from '@/client/api.ts';
import { useDenials } from '@/client/rights.ts';
import { applicationPath } from '@/client/routes.ts';
import { Button, ButtonLink } from '@/ui/button.tsx';
import { Card } from '@/ui/card.tsx';
import { Confirm } from '@/ui/confirm.tsx';
import { Table } from '@/ui/table.tsx';
import { Ago } from '@/ui/time.tsx';

type Retained = Outputs['dependency']['retained'][number];

const titleOf = ({ kind, name, dependency }: Retained): string => `${kind} ${dependencyName(name, dependency)}`;

function whyRetained({ isTerminating, applicationExists, name }: Retained): string {
  if (isTerminating) return 'Its operator is deleting it';
  return applicationExists ? `${name} no longer names it` : `${name} was deleted`;
}

function RowActions({ row, onPurge }: { row: Retained; onPurge: () => void }): ReactNode {
  const { namespace, name, applicationExists, purgeDenial, isTerminating } = row;
  const denials = useDenials({ namespace, name });
  const going = isTerminating ? 'It is being deleted.' : undefined;
  return (
    <span className="flex flex-wrap justify-end gap-2">
      <ButtonLink
        href={applicationExists ? applicationPath(row, 'history') : `/retained/${namespace}/${name}?of=dependencies`}
        icon={ArchiveRestore}
        disabledReason={going ?? denials.read ?? (applicationExists ? denials.edit : denials.create)}
      >
        {applicationExists ? 'Roll back' : 'Bring back'}
      </ButtonLink>
      <Button icon={Trash2} disabledReason={going ?? purgeDenial ?? undefined} onClick={onPurge}>
        Purge
      </Button>
    </span>
  );
}

export const retainedDependenciesQuery = api.dependency.retained.queryOptions();

export function RetainedDependencies(): ReactNode {
  const { data: rows = [] } = useQuery(retainedDependenciesQuery);
  const [purging, setPurging] = useState<Retained>();
  return (
    <>
      {rows.length > 0 && (
        <Card
          flush
          title="Retained dependencies"
          description="Their operators go on running them. An Application that names one again gets it back."
        >
          <Table
            label="Retained dependencies"
            rows={rows}
            rowKey={(row) => `${row.namespace}/${row.apiVersion}/${titleOf(row)}`}
            empty=""
            columns={[
              { title: 'Object', className: 'font-medium', cell: titleOf },
              { title: 'Namespace', cell: ({ namespace }) => namespace },
              { title: 'Why', hideOnPhone: true, cell: whyRetained },
              {
                title: 'Created',
                hideOnPhone: true,
                className: 'text-muted',
                cell: ({ createdAt }) => createdAt && <Ago of={createdAt} />,
              },
              {
                title: 'Actions',
                className: 'text-right',
                cell: (row) => <RowActions row={row} onPurge={() => setPurging(row)} />,
              },
            ]}
          />
        </Card>
      )}
      {purging && (
        <Confirm
          danger
          title={`Purge the ${titleOf(purging)}?`}
          description={`It is deleted from ${purging.namespace}. Its operator then usually deletes what it stands for, data included.`}
          verb="Purge"
          done={`The ${titleOf(purging)} was deleted`}
          mustType={purging.dependency}
          run={() => client.dependency.purge.mutate({ ...purging, confirm: purging.dependency })}
          onClose={() => setPurging(undefined)}
        />
      )}
    </>
  );
}
