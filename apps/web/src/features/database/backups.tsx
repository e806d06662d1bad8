import { timeOfDump } from '@berth/application';
import { CopyPlus, History } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/ui/button.tsx';
import { Card } from '@/ui/card.tsx';
import { CopyButton } from '@/ui/copy.tsx';
import { Notice } from '@/ui/notice.tsx';
import { Table } from '@/ui/table.tsx';
import { Ago } from '@/ui/time.tsx';
import { ActionButton, useActions, useOpenAt } from '../application/actions/provider.tsx';
import { useCurrentApplication } from '../application/context.ts';
import { toYaml } from '../manifest/yaml.ts';
import { DiscardButton } from '../recovery/discard-button.tsx';

export function Backups(): ReactNode {
  const { app } = useCurrentApplication();
  const {
    archive,
    backup: { schedule, keep },
  } = app.database;
  const { available = [], running, lastFailure, failure, leftOut = [] } = app.status.database?.backups ?? {};
  const [{ restore }, openAt] = [useActions(), useOpenAt()];
  return (
    <Card
      flush
      title="Backups"
      description={
        <>
          {schedule ? (
            <>
              On the schedule <code className="text-xs whitespace-nowrap">{schedule}</code> (UTC)
            </>
          ) : (
            'Only on request'
          )}
          , keeping the newest {keep}.
        </>
      }
      action={<ActionButton name="backup" />}
    >
      <div className="space-y-2 px-4 pt-3 empty:hidden">
        {running && <Notice tone="busy" title="A backup is being made" />}
        {lastFailure && (
          <Notice
            tone="bad"
            title={
              <>
                A backup failed <Ago of={lastFailure} />
              </>
            }
          >
            {failure}
          </Notice>
        )}
        {leftOut.length > 0 && (
          <Notice tone="warn" title={`No dump has the other databases: ${leftOut.join(', ')}`}>
            {archive ? 'The archive has them.' : 'An archive would have them.'}
          </Notice>
        )}
      </div>
      <Table
        label="Backups"
        rows={available}
        rowKey={(dump) => dump}
        empty="No dump yet."
        columns={[
          { title: 'Backup', cell: (dump) => <code className="text-xs">{dump}</code> },
          { title: 'Made', cell: (dump) => <Ago of={timeOfDump(dump)} /> },
          {
            title: 'Actions',
            className: 'text-right',
            cell: (backup) => (
              <div className="flex justify-end">
                <Button
                  variant="ghost"
                  icon={History}
                  aria-label={`Restore ${backup}`}
                  disabledReason={restore?.disabledReason}
                  onClick={() => openAt('restore', backup)}
                />
                <Button
                  variant="ghost"
                  icon={CopyPlus}
                  aria-label={`Make an Application from ${backup}`}
                  onClick={() => openAt('copy', backup)}
                />
                <CopyButton
                  label={`Copy the restoreFrom for ${backup}`}
                  text={toYaml({ restoreFrom: { application: app.name, backup } })}
                />
                <DiscardButton name={backup} what="dump" />
              </div>
            ),
          },
        ]}
      />
      <p className="border-t px-4 py-3 text-xs text-muted">
        A dump lacks what was written after it. Dumps are on a volume in this namespace, so they are lost with the
        namespace, the cluster or its storage. {archive ? 'The archive covers both.' : 'An archive covers both.'}
      </p>
    </Card>
  );
}
