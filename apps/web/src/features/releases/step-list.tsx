import type { ReactNode } from 'react';
import { withLocalTimes } from '@/ui/format.ts';
import { StatusIcon, type Tone } from '@/ui/status.tsx';
import { Age } from '@/ui/time.tsx';
import { useCurrentApplication } from '../application/context.ts';
import { joinWords } from '../editor/draft/words.ts';
import { type Release, type Step, stepsOf } from './steps.ts';

const titles: Record<Step['name'], string> = {
  wait: 'Wait for the database, secrets and earlier commands',
  command: 'Run',
  rollout: 'Roll out to every process',
  watch: 'Watch for crashes',
  return: 'Go back to the last good release',
};

const states: Record<Step['state'], [Tone, string]> = {
  ahead: ['neutral', 'Not yet'],
  running: ['busy', 'In progress'],
  done: ['good', 'Done'],
  failed: ['bad', 'Failed'],
  stopped: ['paused', 'Superseded'],
  cancelled: ['paused', 'Cancelled'],
  skipped: ['neutral', 'Not started'],
};

/** What the workloads say, while a release is on its way to them. */
function RolloutProgress(): ReactNode {
  const { conditions = [] } = useCurrentApplication().app.status;
  return conditions
    .filter(({ type, status }) => (type === 'DeploymentReady' || type === 'ProcessesReady') && status !== 'True')
    .map(({ type, message }) => (
      <p key={type} className="text-muted">
        {message}
      </p>
    ));
}

export function StepList({ release, isNewest }: { release: Release; isNewest: boolean }): ReactNode {
  const { command = [], attempt: retries = 0, since, watchUntil, waitsFor } = release;
  const isCurrent = useCurrentApplication().app.status.release?.current === release.number;
  return (
    <ol aria-label="Steps" className="divide-y rounded-md border bg-surface">
      {stepsOf(release, isCurrent).map(({ name, state: own }) => {
        // Only the newest release's way back is followed to its end.
        const state = name === 'return' && own === 'running' && !isNewest ? 'stopped' : own;
        const [tone, word] = states[state];
        return (
          <li key={name} className="flex gap-2.5 px-3 py-2">
            <StatusIcon tone={tone} className="mt-[3px] size-3.5" />
            <div className="min-w-0 flex-1 wrap-anywhere">
              {titles[name]}
              {name === 'command' && <code className="text-xs"> {joinWords(command)}</code>}
              {name === 'command' && retries > 0 && <span className="text-muted"> · attempt {retries + 1}</span>}
              {state === 'running' && watchUntil && (
                <span className="text-muted"> {withLocalTimes(`until ${watchUntil}`)}</span>
              )}
              {state === 'running' && waitsFor && <p className="text-muted">{waitsFor}</p>}
              {state === 'running' && (name === 'rollout' || name === 'return') && <RolloutProgress />}
            </div>
            <span className="shrink-0 text-muted">
              {word}
              {state === 'running' && since && (
                <>
                  , <Age of={since} />
                </>
              )}
            </span>
          </li>
        );
      })}
    </ol>
  );
}
