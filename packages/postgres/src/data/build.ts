import type { Job } from '@berth/kube';
import { type Desired, desired } from '@berth/plan';
import { renderCandidateNetwork } from '../access/network.ts';
import { memberName, TASK_LABEL } from '../layout.ts';
import type { Built } from '../messages/data.ts';
import type { Loaded } from '../messages/dumps.ts';
import type { Observed } from '../observe.ts';
import { hasEnded, jobState } from '../pods/job-state.ts';
import type { Operation } from '../state/operation.ts';
import { renderCandidateJob, renderLoaderJob } from './jobs.ts';
import { type Context, failed, type Progress } from './progress.ts';

/** For a candidate whose server has stopped to clear its folder, and say why. */
const CAUSE_MS = 120_000;

export function build(operation: Operation, context: Context): Progress {
  const { app, observed } = context;
  const host = memberName(app, 0);
  const node = observed.pods.find(({ metadata }) => metadata.name === host)?.spec?.nodeName;
  const job = renderCandidateJob(context, operation, node);
  const uid = observed.jobs.find(({ metadata }) => metadata.name === job.metadata.name)?.metadata.uid;
  const loader = renderLoaderJob(context, operation, uid ?? '');
  const [built, loaded] = [jobState<Built>(job, observed), loader && jobState<Loaded>(loader, observed)];
  // When both fail, the loader has lost its connection to the candidate. It is often the first to end.
  const awaitsCause =
    loaded?.reason === 'NotResponding' && !built.outcome && observed.now - Date.parse(loaded.endedAt ?? '') < CAUSE_MS;
  const failure = !awaitsCause && [built, loaded].find((state) => state?.outcome === 'failed');
  if (failure) return failed(failure.message);
  // Its volume can't follow the member while the candidate has it mounted.
  if (node && built.running && built.running.spec?.nodeName !== node)
    return failed(`The member ${host} has moved to another node, and needs its volume there.`);
  if (!hasEnded(built) || (loaded && !hasEnded(loaded))) {
    return {
      objects: [
        ...desired(loader ? renderCandidateNetwork(app, job.metadata.name) : []),
        ...desired([job, uid ? loader : undefined], 'amend'),
      ],
      problem: built.podProblem ?? loaded?.podProblem,
      uploadPod: operation.source.upload && loaded?.running?.metadata.name,
    };
  }
  const { systemIdentifier, major, text } = built.result ?? {};
  if (!systemIdentifier) return failed("The Job's pod was deleted before Berth had read its result.");
  const message = [loaded?.result?.text, text].filter(Boolean).join(' ') || undefined;
  const leftOut = [loaded?.result?.leftOut, built.result?.leftOut].find((lines) => lines?.length);
  return { done: { candidate: { name: operation.id, major, systemIdentifier, members: [host] }, message, leftOut } };
}

/** Those that still build for an operation that has ended. Pruning would wait while any other write fails. */
export const abandonedJobs = (observed: Observed, planned: Desired[] = []): Job[] =>
  observed.jobs.filter(
    (job) =>
      ['candidate', 'restore', 'import', 'upgrade'].includes(job.metadata.labels?.[TASK_LABEL] ?? '') &&
      !hasEnded(jobState(job, observed)) &&
      !planned.some(({ object }) => object.metadata.name === job.metadata.name),
  );
