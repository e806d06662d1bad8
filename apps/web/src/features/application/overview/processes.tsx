import type { ProcessStatus } from '@berth/application';
import { scale } from '@berth/commands';
import { Pause, Play, Scaling, Zap } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { applicationPath } from '@/client/routes.ts';
import { Button } from '@/ui/button.tsx';
import { Card } from '@/ui/card.tsx';
import { readyOf, withLocalTimes } from '@/ui/format.ts';
import { Status, type Tone } from '@/ui/status.tsx';
import { Ago } from '@/ui/time.tsx';
import { ScaleDialog, ScheduleDialog } from '../actions/dialogs.tsx';
import { useAsk } from '../actions/use-ask.ts';
import { whyNoAction, whyNot } from '../actions/why-not.ts';
import { useCurrentApplication } from '../context.ts';

const runs = { Running: ['busy', 'Running'], Succeeded: ['good', 'Succeeded'], Failed: ['bad', 'Failed'] } as const;

interface StateProps {
  process: ProcessStatus;
  isPaused: boolean;
  /** Its message is then among the problems. */
  isStalled: boolean;
  timeZone?: string;
}

function State({ process, isPaused, isStalled, timeZone }: StateProps): ReactNode {
  const { ready, message, schedule, lastRun, replicas = 0, readyReplicas = 0 } = process;
  const tone: Tone = ready ? (isPaused ? 'paused' : 'good') : isStalled ? 'bad' : 'busy';
  return (
    <div className="flex min-w-0 flex-wrap gap-x-4 gap-y-1 max-sm:order-last max-sm:col-span-2">
      <Status tone={tone}>
        {schedule ? <code className="text-xs">{schedule}</code> : readyOf(readyReplicas, replicas)}
        {schedule && timeZone && <span className="text-muted"> {timeZone}</span>}
        {schedule && isPaused && ', paused'}
      </Status>
      {lastRun && (
        <Status tone={runs[lastRun.outcome][0]}>
          {runs[lastRun.outcome][1]}{' '}
          <span className="text-muted">
            · started <Ago of={lastRun.startedAt} />
          </span>
        </Status>
      )}
      {!ready && !isStalled && <p className="basis-full wrap-anywhere text-muted">{withLocalTimes(message)}</p>}
    </div>
  );
}

export function Processes(): ReactNode {
  const shown = useCurrentApplication();
  const { ref, app } = shown;
  const [open, setOpen] = useState<string>();
  const ask = useAsk();
  const processes = Object.entries(app.status.processes ?? {});
  if (processes.length === 0) return null;
  const whyFixed = (name: string): string | undefined => whyNot(shown, scale, { counts: [[name, undefined]] });
  const isStalled = (name: string): boolean =>
    !!app.status.problems?.some(({ process, severity }) => process === name && severity === 'Stalled');
  // The spec's time zone is in force only once its release is.
  const isSpecOut = app.status.release?.current === app.status.release?.latest;
  const zoneOf = (name: string): string | undefined =>
    isSpecOut ? (app.processes?.[name]?.timeZone ?? 'UTC') : undefined;
  const OpenDialog = open && app.status.processes?.[open]?.schedule ? ScheduleDialog : ScaleDialog;
  return (
    <Card flush title="Processes">
      <ul className="divide-y">
        {processes.map(([name, process]) => {
          const isPaused = app.processes?.[name]?.replicas === 0;
          const [label, icon] = process.schedule
            ? isPaused
              ? ['Resume', Play]
              : ['Pause', Pause]
            : ['Scale', Scaling];
          return (
            <li
              key={name}
              aria-label={name}
              className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 px-4 py-2 sm:grid-cols-[7rem_minmax(0,1fr)_auto]"
            >
              <Link
                href={applicationPath(ref, 'logs', { process: name })}
                prefetch={false}
                title="Logs"
                className="font-medium wrap-anywhere hover:underline"
              >
                {name}
              </Link>
              <State process={process} isPaused={isPaused} isStalled={isStalled(name)} timeZone={zoneOf(name)} />
              <span className="-mr-2 flex">
                {process.schedule && (
                  <Button
                    variant="ghost"
                    icon={Zap}
                    disabledReason={whyNoAction(shown, 'run', name)}
                    onClick={() => ask({ action: 'run', value: name }, `Asked for a run of ${name}`)}
                  >
                    Run now
                  </Button>
                )}
                <Button variant="ghost" icon={icon} disabledReason={whyFixed(name)} onClick={() => setOpen(name)}>
                  {label}
                </Button>
              </span>
            </li>
          );
        })}
      </ul>
      {open && <OpenDialog process={open} disabledReason={whyFixed(open)} onClose={() => setOpen(undefined)} />}
    </Card>
  );
}
