import { WEB, whyBlocked } from '@berth/application';
import { scale } from '@berth/commands';
import { type ReactNode, useState } from 'react';
import { client } from '@/client/api.ts';
import { Confirm } from '@/ui/confirm.tsx';
import { plural } from '@/ui/format.ts';
import { Field, Input } from '@/ui/inputs.tsx';
import { ManagedWarning } from '../../editor/managed-warning.tsx';
import { useCurrentApplication } from '../context.ts';
import { whyNot } from './why-not.ts';

export interface Closable {
  onClose: () => void;
}

export interface ActionDialogProps extends Closable {
  /** It can arise while the dialog is open, as when someone suspends the Application. */
  disabledReason: string | undefined;
  /** The time or dump that a restore or a copy starts with. */
  initial?: string | undefined;
}

export function ScaleDialog({ process, ...props }: ActionDialogProps & { process?: string }): ReactNode {
  const shown = useCurrentApplication();
  const { ref, app, resource, managedBy } = shown;
  const now = process ? (app.processes?.[process]?.replicas ?? 1) : app.replicas;
  const [typed, setTyped] = useState(`${now}`);
  const atZero = process ? 'The process stops.' : 'The app stops. Its processes and database go on running.';
  const replicas = Number(typed);
  const error = /^\d{1,9}$/.test(typed)
    ? whyNot(shown, scale, { counts: [[process ?? WEB, replicas]] })
    : 'Use a whole number, 0 or more.';
  return (
    <Confirm
      {...props}
      title={`Scale ${process ?? ref.name}`}
      description={`It is set to ${plural(now, 'replica')} now.`}
      verb="Scale"
      done={`Asked for ${plural(replicas, 'replica')}`}
      disabledReason={props.disabledReason ?? error}
      run={() => client.application.scale.mutate({ ...ref, process, replicas })}
    >
      <Field
        label="Replicas"
        error={error}
        hint={whyBlocked(resource) ? `No pod changes yet. ${whyBlocked(resource)}` : replicas === 0 && atZero}
      >
        {(control) => (
          <Input {...control} type="number" min={0} value={typed} onChange={({ target }) => setTyped(target.value)} />
        )}
      </Field>
      <ManagedWarning by={managedBy} />
    </Confirm>
  );
}

/** A scheduled process has one replica, or none to pause it. */
export function ScheduleDialog({ process, ...props }: ActionDialogProps & { process: string }): ReactNode {
  const { ref, app, managedBy } = useCurrentApplication();
  const [isPaused] = useState(app.processes?.[process]?.replicas === 0);
  const verb = isPaused ? 'Resume' : 'Pause';
  return (
    <Confirm
      {...props}
      title={`${verb} ${process}?`}
      description={isPaused ? 'It runs on its schedule again.' : 'Its schedule starts no run until you resume it.'}
      verb={verb}
      done={isPaused ? `Resumed ${process}` : `Paused ${process}`}
      run={() => client.application.scale.mutate({ ...ref, process, replicas: isPaused ? 1 : 0 })}
    >
      <ManagedWarning by={managedBy} />
    </Confirm>
  );
}

export function RestartDialog(props: ActionDialogProps): ReactNode {
  const { ref, app } = useCurrentApplication();
  const how =
    app.strategy?.type === 'Recreate'
      ? 'All its pods stop, and then new ones start.'
      : 'Its pods are replaced a few at a time.';
  return (
    <Confirm
      {...props}
      title={`Restart ${ref.name}?`}
      description={`${how}${app.database.enable ? ' The database goes on running.' : ''}`}
      verb="Restart"
      done="Asked for a restart"
      run={() => client.application.act.mutate({ ...ref, action: 'restart' })}
    />
  );
}

export function SwitchoverDialog(props: ActionDialogProps): ReactNode {
  const { ref, app } = useCurrentApplication();
  return (
    <Confirm
      {...props}
      title="Switch over to a standby?"
      description={`A standby takes over from ${app.status.database?.primary ?? 'the primary'}. Open connections close, writes pause for a few seconds, and unlogged tables are emptied.`}
      verb="Switch over"
      done="Asked for a switchover"
      run={() => client.application.act.mutate({ ...ref, action: 'switchover' })}
    />
  );
}

export function UpdateDatabaseDialog(props: ActionDialogProps): ReactNode {
  const { ref, app } = useCurrentApplication();
  const how =
    (app.status.database?.members?.length ?? 0) > 1
      ? 'They are replaced one by one, standbys first. Open connections close, writes pause for a few seconds, and unlogged tables are emptied.'
      : 'There is only one, so the database is down until its replacement has started.';
  return (
    <Confirm
      {...props}
      title="Update the database's members?"
      description={`${how} The data stays.`}
      verb="Update"
      done="Asked for the update"
      run={() => client.application.act.mutate({ ...ref, action: 'updateDatabase' })}
    />
  );
}

export function StartEmptyDialog(props: ActionDialogProps): ReactNode {
  const { ref, app } = useCurrentApplication();
  return (
    <Confirm
      {...props}
      danger
      title="Start with an empty database?"
      description="The app then runs without its earlier data. Any dumps and archives stay, and can still be restored."
      verb="Start empty"
      done="Asked for an empty database"
      run={() =>
        client.application.act.mutate({ ...ref, action: 'startEmpty', value: app.status.database?.startEmpty })
      }
    />
  );
}

export function SuspendDialog(props: ActionDialogProps): ReactNode {
  const { ref, managedBy } = useCurrentApplication();
  return (
    <Confirm
      {...props}
      title={`Suspend ${ref.name}?`}
      description="Everything goes on running, but until you resume it Berth applies no change, undoes no drift, fetches no secret and acts on no request. Deleting it still follows its deletionPolicy."
      verb="Suspend"
      done="Suspended"
      run={() => client.application.suspend.mutate({ ...ref, suspend: true })}
    >
      <ManagedWarning by={managedBy} />
    </Confirm>
  );
}
