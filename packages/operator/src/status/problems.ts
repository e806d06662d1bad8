import { type Application, annotateCommand, cureOf, type Problem, type Reason } from '@berth/application';
import type { ConditionFinding } from '@berth/plan';

type Commands = NonNullable<ConditionFinding['commands']>;

/** For the reasons whose command is always the same. */
const COMMANDS: Partial<Record<Reason, Commands>> = {
  BackupFailed: [{ name: 'backup' }],
  FetchFailed: [{ name: 'refresh' }],
  CertificateRejected: [{ name: 'refresh' }],
  InvalidDocument: [{ name: 'refresh' }],
};

const MOST_PROBLEMS = 50;

/** `outputs` are the names of those that are kept. */
function toProblem(finding: ConditionFinding, severity: Problem['severity'], outputs: string[]): Problem {
  const { reason, message, process, output, commands = COMMANDS[reason] } = finding;
  const [, cause = message, rest] = /^(.*?[.!?])\s+([A-Z].*)$/s.exec(message) ?? [];
  const kept = outputs.find((name) => name === output);
  return { reason, severity, process, cause, cure: rest ?? cureOf(reason), commands, output: kept };
}

/** Each once, in the order given. */
export function listProblems(
  stalled: ConditionFinding[],
  degraded: ConditionFinding[],
  outputs: string[] = [],
): Problem[] | undefined {
  const all = [...stalled, ...degraded];
  const problems = all.flatMap((finding, index) =>
    all.findIndex(({ message }) => message === finding.message) === index
      ? toProblem(finding, index < stalled.length ? 'Stalled' : 'Degraded', outputs)
      : [],
  );
  return problems.length > 0 ? problems.slice(0, MOST_PROBLEMS) : undefined;
}

/** Conditions and events are what kubectl shows, so their message ends with kubectl's form of the cure. */
export function forKubectl<T extends ConditionFinding>(app: Pick<Application, 'namespace' | 'name'>, finding: T): T {
  const [command] = finding.commands?.flatMap(({ name, value }) => (name === 'rollback' ? [] : { name, value })) ?? [];
  if (!command) return finding;
  return { ...finding, message: `${finding.message} Run: ${annotateCommand(app, command.name, command.value)}` };
}
