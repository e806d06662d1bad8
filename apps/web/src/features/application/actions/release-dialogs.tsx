import { deploy } from '@berth/commands';
import { type ReactNode, useState } from 'react';
import { client } from '@/client/api.ts';
import { Confirm } from '@/ui/confirm.tsx';
import { Field, Input } from '@/ui/inputs.tsx';
import { ManagedWarning } from '../../editor/managed-warning.tsx';
import { useCurrentApplication } from '../context.ts';
import type { ActionDialogProps } from './dialogs.tsx';
import { whyNot } from './why-not.ts';

export function DeployDialog(props: ActionDialogProps): ReactNode {
  const shown = useCurrentApplication();
  const { ref, app, managedBy } = shown;
  const [typed, setTyped] = useState(app.template.spec.containers[0]?.image ?? '');
  const image = typed.trim();
  const error = props.disabledReason ? undefined : whyNot(shown, deploy, { image });
  return (
    <Confirm
      {...props}
      title={`Deploy an image to ${ref.name}`}
      description="The first container gets it, and so does every other that has the same image."
      verb="Deploy"
      done={`Deploying ${image}`}
      disabledReason={props.disabledReason ?? error}
      run={() => client.release.deploy.mutate({ ...ref, image })}
    >
      <Field label="Image" error={error}>
        {(control) => <Input {...control} value={typed} onChange={({ target }) => setTyped(target.value)} />}
      </Field>
      <ManagedWarning by={managedBy} />
    </Confirm>
  );
}

export function CancelReleaseDialog(props: ActionDialogProps): ReactNode {
  const { ref, app } = useCurrentApplication();
  const [number] = useState(app.status.release?.inProgress);
  const hasMovedOn = number !== app.status.release?.inProgress;
  return (
    <Confirm
      {...props}
      danger
      title={`Cancel release ${number}?`}
      description="Its command is stopped, and its pods give way to the last good release. What the command has done, such as a migration, is not undone. The spec stays as it is."
      verb="Cancel the release"
      done="Asked to cancel the release"
      disabledReason={props.disabledReason ?? (hasMovedOn ? `Release ${number} is no longer under way.` : undefined)}
      run={() => client.application.act.mutate({ ...ref, action: 'cancelRelease' })}
    />
  );
}
