import { type Application, type Request, subjectOf } from '@berth/application';
import type { CronJob, Job } from '@berth/kube';
import { ALREADY_USED, endOf, openRequests, request, type Verdict } from '@berth/plan';
import { RUN_HANDLED, runJobName } from './cron-job.ts';

/** Of one scheduled process. */
export interface Runs {
  process: string;
  live?: CronJob;
  jobs: Job[];
  /** What a new pod must wait for. */
  waitingFor?: string;
}

const requestsFor = (app: Application, process: string): Request[] =>
  openRequests(app, 'run').filter(({ value }) => subjectOf(value) === process);

const jobOf = (app: Application, { process, jobs }: Runs, { value }: Request): Job | undefined =>
  jobs.find(({ metadata }) => metadata.name === runJobName(app, process, value));

/** The request whose Job is to be created now, and the value with which the CronJob is then marked. */
export function nextRun(app: Application, runs: Runs): { starts?: string; mark?: string } {
  const { process, live, jobs, waitingFor } = runs;
  const handled = live?.metadata.annotations?.[RUN_HANDLED];
  const asked = requestsFor(app, process).find(({ phase, value }) => phase === 'Pending' && value !== handled);
  // A value that is there when the CronJob is created asks for nothing.
  if (!live) return { mark: asked?.value };
  const isBusy = jobs.some((job) => !endOf(job) && asked && job !== jobOf(app, runs, asked));
  return asked && !waitingFor && !isBusy ? { starts: asked.value, mark: asked.value } : { mark: handled };
}

/** `jobs` include the one that has just been created. */
export function runVerdict(
  app: Application,
  runs: Runs,
  asked: Request,
  mark: string | undefined,
): Verdict | undefined {
  const job = jobOf(app, runs, asked);
  const [name, end] = [job?.metadata.name, endOf(job)];
  if (end?.type === 'Complete') return request.succeeded(`The Job ${name} has succeeded.`, name);
  if (end) return request.failed(`The Job ${name} has failed.`, name);
  if (job) return request.running(`Started the Job ${name}.`, name);
  if (asked.phase === 'Running') return request.failed(`The Job ${asked.result} was deleted before its end was seen.`);
  if (asked.value === mark) return ALREADY_USED;
  const running = runs.jobs.find((each) => !endOf(each));
  if (running) return request.refused(`${runs.process} is already running, in the Job ${running.metadata.name}.`);
  return runs.waitingFor ? request.pending(`It waits for ${runs.waitingFor}.`) : undefined;
}
