import { ACTIONS, type Application, type Release } from '@berth/application';
import { type Note, progressing, type Readiness, ready, stalled } from '@berth/plan';
import { lastGoodOf } from './history.ts';
import type { Situation } from './phases.ts';

export const NOTHING_TO_RETRY: Note = {
  trigger: 'action',
  reason: 'RetryDeclined',
  message: "The newest release hasn't failed, so nothing is retried.",
};

const retryAdvice = ({ name, namespace }: Application): string =>
  `Change the spec, or retry with: kubectl annotate --overwrite -n ${namespace} application ${name} ${ACTIONS.retryRelease}=$(date +%s)`;

function failure({ number, content, state }: Release, { app, history }: Situation): Readiness {
  const { current, releases } = history;
  if (state.phase === 'RolledBack') {
    const migration = content.command ? ' What its command did, such as a migration, is not undone.' : '';
    const back = `Berth went back to release ${lastGoodOf(releases, number)?.number}.`;
    return stalled('RolledBack', `Release ${number} failed: ${state.message} ${back}${migration} ${retryAdvice(app)}`);
  }
  if (state.cleared) return stalled('ReleaseFailed', `Release ${number} failed: ${state.message}`);
  const stays = current ? `Everything stays on release ${current.number}.` : 'No process has been given it.';
  return stalled('ReleaseFailed', `Release ${number} failed: ${state.message} ${stays} ${retryAdvice(app)}`);
}

/** Of the newest release. */
export function releaseReadiness(release: Release, situation: Situation): Readiness {
  const { app, runs, waitingFor } = situation;
  const { number, state } = release;
  if (state.phase === 'Succeeded') return ready('Released', `Release ${number} is out.`);
  if (state.phase === 'Failed' || state.phase === 'RolledBack') return failure(release, situation);
  if (app.suspend) return progressing('Suspended', `Release ${number} waits while the Application is suspended.`);
  if (state.phase === 'RollingOut') return progressing('RollingOut', `Release ${number} is rolling out.`);
  if (state.phase === 'Running') {
    const { blocked } = runs.get(number) ?? {};
    if (blocked) return { ...blocked, message: `The command of release ${number} can't start. ${blocked.message}` };
    return progressing('RunningCommand', `The command of release ${number} runs, in the Job ${state.job}.`);
  }
  const cause = waitingFor.length > 0 ? waitingFor.join(' and ') : 'its turn';
  return progressing('WaitingToRelease', `The command of release ${number} waits for ${cause}.`);
}

/** What the history and the events say of a release that has entered a phase. */
export function phaseNote(release: Release, situation: Situation): Note[] {
  const { number, content, state } = release;
  const note = (reason: string, message: string): Note[] => [{ trigger: 'release', reason, message }];
  switch (state.phase) {
    case 'Pending':
      return note('ReleaseCreated', `Release ${number} will run its command before any process gets it.`);
    case 'Running':
      return note('RunningCommand', `The command of release ${number} has started.`);
    case 'RollingOut':
      return content.command
        ? note('RollingOut', `The command of release ${number} has succeeded, and it rolls out.`)
        : [];
    case 'Succeeded':
      // The first one of a plain Application says no more than Ready does.
      return number > 1 || content.command ? note('Released', `Release ${number} is out.`) : [];
    case 'Superseded':
      return note('Superseded', `Release ${number} was superseded before it was out.`);
    default: {
      const { reason, message } = failure(release, situation);
      return [{ trigger: 'release', isWarning: true, reason, message }];
    }
  }
}
