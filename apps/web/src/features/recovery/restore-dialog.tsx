import { restoreRequest, whyNotRestorable } from '@berth/application';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { client } from '@/client/api.ts';
import { applicationPath } from '@/client/routes.ts';
import { Confirm } from '@/ui/confirm.tsx';
import { withLocalTimes } from '@/ui/format.ts';
import { Switch } from '@/ui/inputs.tsx';
import { Notice } from '@/ui/notice.tsx';
import type { ActionDialogProps } from '../application/actions/dialogs.tsx';
import { useCurrentApplication } from '../application/context.ts';
import { formatTime, toTarget } from './points.ts';
import { TargetField, timeOf } from './target-field.tsx';
import { usePoints } from './use-points.ts';

function Losses({ target, skipsUndo }: { target: string; skipsUndo: boolean }): ReactNode {
  const { app } = useCurrentApplication();
  const ms = timeOf(target);
  const isRelease = usePoints().some((point) => point.kind === 'release' && point.target === target);
  const saved = app.database.archive
    ? 'The present data stays in the archive'
    : 'A dump of the present data is made first';
  return (
    <Notice
      tone={skipsUndo ? 'bad' : 'warn'}
      title={ms ? `Every change after ${formatTime(ms)} leaves the database` : 'All the present data is replaced'}
    >
      {skipsUndo ? 'What is not saved already is lost for good.' : `${saved}, so this can be undone.`}
      {isRelease && " The app's release stays as it is: roll it back too, if it needs its migration."}
    </Notice>
  );
}

export function RestoreDialog({ initial, ...props }: ActionDialogProps): ReactNode {
  const { ref, app, resource } = useCurrentApplication();
  const router = useRouter();
  const { archive, restoreFrom } = app.database;
  const { backups, primary, restore, archive: archived } = app.status.database ?? {};
  const [target, setTarget] = useState(
    () => initial ?? (archive ? toTarget(Date.now()) : (backups?.available?.[0] ?? 'source')),
  );
  const [skipsUndo, setSkipsUndo] = useState(false);
  const error = props.disabledReason
    ? undefined
    : target
      ? whyNotRestorable(resource, target)
      : 'Give a date and a time.';
  const mayNotSave = !primary || archived?.failure || backups?.failure || restore?.phase === 'Failed';
  async function run(): Promise<void> {
    await client.application.act.mutate({ ...ref, action: 'restore', value: restoreRequest(target, { skipsUndo }) });
    router.push(applicationPath(ref, 'database'));
  }
  return (
    <Confirm
      {...props}
      danger
      title={`Restore the database of ${ref.name}`}
      description="It keeps its name, address and password. The app is stopped meanwhile, and if the restore fails, the data stays as it is."
      verb="Restore"
      done="Asked for a restore"
      mustType={ref.name}
      disabledReason={props.disabledReason ?? error}
      run={run}
    >
      <TargetField
        label="Restore to"
        value={target}
        onChange={setTarget}
        more={restoreFrom && [['source', `Its restoreFrom: ${restoreFrom.application}`]]}
        error={error && withLocalTimes(error)}
      />
      {(mayNotSave || skipsUndo) && (
        <Switch label="Don't save the present data first" checked={skipsUndo} onChange={setSkipsUndo} />
      )}
      {!error && <Losses target={target} skipsUndo={skipsUndo} />}
    </Confirm>
  );
}
