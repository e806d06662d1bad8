import { type Action, outputNames, type Problem, WEB } from '@berth/application';
import { problemsToShow, repeats } from '@berth/commands';
import { ScrollText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { client } from '@/client/api.ts';
import { applicationPath } from '@/client/routes.ts';
import { Button, ButtonLink } from '@/ui/button.tsx';
import { Confirm } from '@/ui/confirm.tsx';
import { withLocalTimes } from '@/ui/format.ts';
import { Notice } from '@/ui/notice.tsx';
import type { Tone } from '@/ui/status.tsx';
import { ReasonLink } from '../help/reason-link.tsx';
import { KeptOutputOf } from '../logs/kept-output.tsx';
import { RollBackButton } from '../releases/rollback-dialog.tsx';
import type { ActionName } from './actions/catalogue.ts';
import { ActionButton } from './actions/provider.tsx';
import { useAsk } from './actions/use-ask.ts';
import { whyNoAction } from './actions/why-not.ts';
import { useCurrentApplication } from './context.ts';

/** The actions that name something, and so aren't in the menu. `warning` asks for a confirmation first. */
const NAMING: Partial<Record<Action, { label: string; warning?: string }>> = {
  run: { label: 'Run now' },
  restore: { label: 'Cancel the restore' },
  archiveWriter: {
    label: 'Make the archive its own',
    warning: "A new cluster then restores this database's data, and no longer the other's.",
  },
};

/** A cancel stalls the Application, but someone meant it. */
export const toneOfProblem = ({ severity, reason }: Problem): Tone =>
  severity === 'Stalled' && reason !== 'ReleaseCancelled' ? 'bad' : 'warn';

function CureButton({ name, value }: NonNullable<Problem['commands']>[number]): ReactNode {
  const [shown, ask, [isOpen, setOpen]] = [useCurrentApplication(), useAsk(), useState(false)];
  const action = name as Action;
  const { label, warning } = NAMING[action] ?? {};
  if (name === 'rollback') return <RollBackButton />;
  if (!label) return <ActionButton name={name as ActionName} label={name === 'retryRelease' ? 'Retry' : undefined} />;
  return (
    <>
      <Button
        disabledReason={whyNoAction(shown, action, value)}
        onClick={() => (warning ? setOpen(true) : ask({ action, value }, 'Asked for it'))}
      >
        {label}
      </Button>
      {isOpen && (
        <Confirm
          danger
          title={`${label}?`}
          description={warning}
          verb={label}
          done="Asked for it"
          run={() => client.application.act.mutate({ ...shown.ref, action, value })}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}

function ProblemNotice({ problem }: { problem: Problem }): ReactNode {
  const { ref, app, denials } = useCurrentApplication();
  const { severity, cause, cure, commands = [], output } = problem;
  // A failed release stands for the problem of its pods, which has the log and the better help.
  const root = app.status.problems?.find((each) => repeats(problem, each)) ?? problem;
  const { reason, process = WEB } = root;
  const restore = reason === 'RestoreFailed' && severity === 'Degraded' && <ActionButton name="restore" />;
  const logs = root.output === outputNames.process(process) && (
    <ButtonLink href={applicationPath(ref, 'logs', { process })} icon={ScrollText} disabledReason={denials.logs}>
      See the whole log
    </ButtonLink>
  );
  return (
    <Notice
      tone={toneOfProblem(problem)}
      title={withLocalTimes(cause)}
      action={
        (logs || restore || commands.length > 0) && (
          <>
            {logs}
            {restore}
            {commands.map((command) => (
              <CureButton key={command.name} {...command} />
            ))}
          </>
        )
      }
      below={output && !denials.logs && <KeptOutputOf name={output} height="max-h-44" />}
    >
      {withLocalTimes(cure)} <ReasonLink reason={reason} />
    </Notice>
  );
}

/** The worst first. */
export function Problems({ only = () => true }: { only?: (problem: Problem) => boolean }): ReactNode {
  return problemsToShow(useCurrentApplication().resource)
    .filter(only)
    .map((problem) => <ProblemNotice key={problem.cause} problem={problem} />);
}
