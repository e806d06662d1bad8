import { DEFAULT_MIN_READY_SECONDS, DEFAULT_RELEASE_TIMEOUT, DEFAULT_RELEASE_WATCH } from '@berth/application';
import type { ReactNode } from 'react';
import { useWatch } from 'react-hook-form';
import { Card } from '@/ui/card.tsx';
import { type FormValues, hasTcpPort } from '../draft/draft.ts';
import { Grid, SelectField, SwitchField, TextField, useText } from './fields.tsx';

const checks = [
  ['tcp', 'The port takes connections'],
  ['http', 'A path answers'],
  ['', 'None'],
] as const;

function HealthCheckFields(): ReactNode {
  const kind = useText('healthCheck.kind');
  const hasPort = hasTcpPort(useWatch<FormValues, 'containers'>({ name: 'containers' }));
  const effect = kind ? 'Probes and a graceful stop for the first port.' : 'Without one, a rollout can fail requests.';
  return (
    <Grid>
      <SelectField
        name="healthCheck.kind"
        label="Health check"
        options={checks}
        hint={hasPort ? effect : 'It applies once a container has a TCP port.'}
      />
      {kind === 'http' && <TextField name="healthCheck.path" label="Health check path" placeholder="/" mono />}
    </Grid>
  );
}

export function ReleaseSection(): ReactNode {
  return (
    <Card title="Releases" description="How a change of the containers or processes goes out.">
      <HealthCheckFields />
      <TextField
        name="release.command"
        label="Release command"
        placeholder="e.g. python manage.py migrate"
        hint="It runs once for each release, before any pod gets it. If it fails, all stays on the release before."
        multiline
      />
      <Grid>
        <TextField
          name="release.timeout"
          label="Timeout"
          placeholder={DEFAULT_RELEASE_TIMEOUT}
          hint="For the command, and again for the rollout."
        />
        <TextField
          name="minReadySeconds"
          label="Ready for at least (s)"
          placeholder={`${DEFAULT_MIN_READY_SECONDS}`}
          hint="Before a new pod replaces an old one."
        />
        <TextField
          name="release.watch"
          label="Watch"
          placeholder={DEFAULT_RELEASE_WATCH}
          hint="For this long after its rollout, a crash fails a release. 0s turns it off."
        />
      </Grid>
      <div className="space-y-1.5">
        <SwitchField name="release.rollback" label="Roll back when a release fails" />
        <p className="text-xs text-muted">The last good release comes back. A migration is not undone.</p>
      </div>
      <SwitchField name="restartOnChange" label="Restart when a Secret or ConfigMap that the pods name changes" />
    </Card>
  );
}
