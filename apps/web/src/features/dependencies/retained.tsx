import { dependencyName } from '@berth/application';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, client, type Outputs } from '@/client/api.ts';
import { Card } from '@/ui/card.tsx';
import { Confirm } from '@/ui/confirm.tsx';
import { Table } from '@/ui/table.tsx';
import { Ago } from '@/ui/time.tsx';
import { RetainedActions } from '../application/retained-actions.tsx';

type Retained = Outputs['dependency']['retained'][number];

const titleOf = ({ kind, name, dependency }: Retained): string => `${kind} ${dependencyName(name, dependency)}`;

function whyRetained({ isTerminating, applicationExists, name }: Retained): string {
  if (isTerminating) return 'Its operator is deleting it';
  return applicationExists ? `${name} no longer names it` : `${name} was deleted`;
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
                cell: (row) => <RetainedActions row={row} of="dependencies" onPurge={() => setPurging(row)} />,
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
