import { deploy } from '@berth/commands';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, client } from '@/client/api.ts';
import { Confirm } from '@/ui/confirm.tsx';
import { Field, Input } from '@/ui/inputs.tsx';
import { ManagedWarning } from '../../editor/managed-warning.tsx';
import type { Release } from '../../releases/steps.ts';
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
      description="It makes a new release. The first container gets the image, and so does any other that shares its present one."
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

function describeCancel(releases: Release[], number = 0): string {
  const { phase, command } = releases.find((each) => each.number === number) ?? {};
  if (!phase) return '';
  if (phase === 'Pending') return 'Its command never starts, and no pod gets it.';
  const canGoBack = releases.some(
    (each) => each.number < number && each.phase === 'Succeeded' && each.unproven !== 'idle',
  );
  const pods = canGoBack
    ? 'Its pods give way to the last good release.'
    : 'Its pods stay, as no earlier release has run.';
  const effect = phase === 'Running' ? 'Its command is stopped, and no pod gets it.' : pods;
  return command ? `${effect} What the command has done, such as a migration, is not undone.` : effect;
}

export function CancelReleaseDialog(props: ActionDialogProps): ReactNode {
  const { ref, app } = useCurrentApplication();
  const [number] = useState(app.status.release?.inProgress);
  const { data: releases = [] } = useQuery(api.release.list.queryOptions(ref));
  const hasMovedOn = number !== app.status.release?.inProgress;
  return (
    <Confirm
      {...props}
      danger
      title={`Cancel release ${number}?`}
      description={`${describeCancel(releases, number)} The spec stays as it is.`}
      verb="Cancel the release"
      closeLabel="Let it go on"
      done="Asked to cancel the release"
      disabledReason={props.disabledReason ?? (hasMovedOn ? `Release ${number} is no longer under way.` : undefined)}
      run={() => client.application.act.mutate({ ...ref, action: 'cancelRelease' })}
    />
  );
}
