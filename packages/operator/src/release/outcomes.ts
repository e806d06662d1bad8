import {
  ACTIONS,
  type Application,
  hasStopped,
  LABELS,
  nothingToCancel,
  nothingToRetry,
  type Release,
} from '@berth/application';
import {
  ALREADY_USED,
  deploymentReadiness,
  newestRequest,
  type Outcome,
  ofProcess,
  outcomesOf,
  request,
  type Verdict,
} from '@berth/plan';
import { isRunningCommand } from './command.ts';
import type { Workloads } from './rollout.ts';
import { inProgress, type Situation } from './situation.ts';

function retried(release: Release | undefined): Verdict {
  if (!release || release.state.phase === 'Superseded') return request.failed('A newer release has replaced it.');
  const { number, state } = release;
  if (state.phase === 'Succeeded') return request.succeeded(`Release ${number} is out.`, String(number));
  if (state.phase === 'Cancelled') return request.failed(`Release ${number} was cancelled.`, String(number));
  if (hasStopped(state.phase)) return request.failed(`Release ${number} failed: ${state.message}`, String(number));
  return request.running(`Release ${number} is being tried again.`, String(number));
}

function cancelled({ number, state }: Release, { history, commandPods }: Situation): Verdict {
  const ofRelease = commandPods.filter(({ metadata }) => metadata.labels?.[LABELS.release] === String(number));
  if (state.phase === 'Cancelled' && !state.cleared && ofRelease.some((pod) => isRunningCommand(pod, undefined)))
    return request.running(`The command of release ${number} is being stopped.`, String(number));
  const isSeen = history.releases.some((each) => each.number === number && each.state.cancel === state.cancel);
  if (!isSeen || history.isReturning) return request.running(`Release ${number} is being cancelled.`, String(number));
  const stays = history.current && history.current.number !== number ? ` Release ${history.current.number} runs.` : '';
  return request.succeeded(`Release ${number} is cancelled.${stays}`, String(number));
}

function restarted(app: Application, { deployments, pods }: Workloads): Verdict {
  const { value } = newestRequest(app, 'restart') ?? {};
  const given = deployments.filter(({ spec }) => spec?.template.metadata?.annotations?.[ACTIONS.restart] === value);
  if (given.length === 0) return request.pending('It waits until there is a release to restart.');
  const all = given.map((deployment) => {
    const process = deployment.metadata.labels?.[LABELS.process];
    const own = pods.filter(({ metadata }) => metadata.labels?.[LABELS.process] === process);
    return ofProcess(process, deploymentReadiness(deployment, own));
  });
  const stalled = all.find(({ state }) => state === 'stalled');
  if (stalled) return request.failed(stalled.message);
  return all.every(({ state }) => state === 'ready')
    ? request.succeeded('Every pod is new and ready.')
    : request.running('The pods are being replaced.');
}

/** `releases` are as they are now on record, and the situation is from before this reconcile's writes. */
export function releaseOutcomes(releases: Release[], situation: Situation): Outcome[] {
  const { app, workloads, history } = situation;
  const [newest] = releases;
  const [retry, cancel] = [newestRequest(app, 'retryRelease'), newestRequest(app, 'cancelRelease')];
  const stopped = cancel && releases.find(({ state }) => state.cancel === cancel.value);
  return [
    ...outcomesOf(app, 'restart', () => restarted(app, workloads)),
    ...outcomesOf(app, 'retryRelease', ({ result }) => {
      const before = history.releases.find(({ number }) => String(number) === result);
      // A further retry has begun, so this one's attempt is over.
      if (before && hasStopped(before.state.phase)) return retried(before);
      if (result) return retried(releases.find(({ number }) => String(number) === result));
      if (newest?.state.retry !== retry?.value)
        return hasStopped(newest?.state.phase) ? undefined : request.refused(nothingToRetry(app.name));
      return hasStopped(newest?.state.phase) || newest?.state.phase === 'Succeeded' ? ALREADY_USED : retried(newest);
    }),
    ...outcomesOf(app, 'cancelRelease', () => {
      if (stopped) return cancelled(stopped, situation);
      return inProgress(releases) ? undefined : request.refused(nothingToCancel(app.name));
    }),
  ];
}
