'use client';

import { Database } from 'lucide-react';
import type { ReactNode } from 'react';
import { applicationPath } from '@/client/routes.ts';
import { ButtonLink } from '@/ui/button.tsx';
import { Card } from '@/ui/card.tsx';
import { capitalize } from '@/ui/format.ts';
import { Empty } from '@/ui/states.tsx';
import { Badge, Status } from '@/ui/status.tsx';
import { Table } from '@/ui/table.tsx';
import { ActionButton } from '../application/actions/provider.tsx';
import { useCurrentApplication } from '../application/context.ts';
import { DetailCards } from '../figures/details.tsx';
import { FiguresCard } from '../figures/figures-card.tsx';
import { KeptData } from '../recovery/kept-data.tsx';
import { RecoveryCard } from '../recovery/recovery-card.tsx';
import { Backups } from './backups.tsx';
import { Connect } from './connect.tsx';
import { describeState } from './member-state.ts';
import { DatabaseNotices } from './notices.tsx';
import { Roles } from './roles.tsx';

const roles = { primary: 'Primary', synchronous: 'Synchronous standby', standby: 'Standby', unknown: 'Unknown' };

export function DatabasePage(): ReactNode {
  return (
    <>
      <DatabaseNotices />
      <DatabaseCards />
    </>
  );
}

function DatabaseCards(): ReactNode {
  const { ref, app, denials } = useCurrentApplication();
  if (!app.database.enable) {
    return (
      <Empty
        icon={Database}
        title="No database"
        action={
          <ButtonLink href={applicationPath(ref, 'edit')} disabledReason={denials.edit}>
            Add one in the form
          </ButtonLink>
        }
      >
        Berth can run Postgres for this Application, with failover and backups, and put DATABASE_URL in every container.
      </Empty>
    );
  }
  if (app.database.existingSecret) return <Connect />;
  return (
    <div className="grid items-start gap-5 lg:grid-cols-2">
      <div className="min-w-0 space-y-5 lg:col-span-2">
        <FiguresCard />
        <RecoveryCard />
        <KeptData />
      </div>
      <div className="min-w-0 space-y-5">
        <Card flush title="Members" action={<ActionButton name="switchover" />}>
          <Table
            label="Members"
            rows={app.status.database?.members ?? []}
            rowKey={({ name }) => name}
            empty="No member runs yet."
            columns={[
              { title: 'Member', cell: ({ name }) => <code className="text-xs">{name}</code> },
              {
                title: 'Role',
                cell: ({ role }) => (role === 'primary' ? <Badge>{roles[role]}</Badge> : roles[role]),
              },
              {
                title: 'State',
                cell: (member) => (
                  <Status tone={member.ready ? 'good' : 'warn'}>{capitalize(describeState(member))}</Status>
                ),
              },
            ]}
          />
        </Card>
        <Backups />
        <Roles />
      </div>
      <Connect />
      <div className="min-w-0 space-y-5 lg:col-span-2">
        <DetailCards />
      </div>
    </div>
  );
}
