import type { ReactNode } from 'react';
import { Button } from '@/ui/button.tsx';
import { Card } from '@/ui/card.tsx';
import { capitalize, withLocalTimes } from '@/ui/format.ts';
import { Table } from '@/ui/table.tsx';
import { Ago } from '@/ui/time.tsx';
import { useActions, useOpenAt } from '../application/actions/provider.tsx';
import { useCurrentApplication } from '../application/context.ts';
import { DiscardButton } from './discard-button.tsx';
import { formatTime } from './points.ts';

export function KeptData(): ReactNode {
  const { kept = [] } = useCurrentApplication().app.status.database ?? {};
  const [{ restore }, openAt] = [useActions(), useOpenAt()];
  if (kept.length === 0) return null;
  return (
    <Card flush title="Kept data" description="What restores and imports have replaced, with every write up to then.">
      <Table
        label="Kept data"
        rows={kept}
        rowKey={({ name }) => name}
        empty=""
        columns={[
          { title: 'Replaced', cell: ({ replacedAt }) => <Ago of={replacedAt} /> },
          { title: 'Name', hideOnPhone: true, cell: ({ name }) => <code className="text-xs">{name}</code> },
          {
            title: 'By',
            className: '',
            hideOnPhone: true,
            cell: ({ replacedBy }) => capitalize(withLocalTimes(replacedBy)),
          },
          {
            title: 'Kept until',
            cell: ({ until, inArchiveOnly }) => (
              <>
                {formatTime(Date.parse(until))}
                {inArchiveOnly && <p className="text-xs text-muted">In the archive only</p>}
              </>
            ),
          },
          {
            title: 'Actions',
            cell: ({ name }) => (
              <div className="flex justify-end gap-1">
                <Button disabledReason={restore?.disabledReason} onClick={() => openAt('restore', name)}>
                  Bring back
                </Button>
                <DiscardButton name={name} what="kept data" />
              </div>
            ),
          },
        ]}
      />
    </Card>
  );
}
