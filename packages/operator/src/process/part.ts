import { type Application, differ, LABELS, processName } from '@berth/application';
import { type CronJob, type Deployment, kinds } from '@berth/kube';
import type { Part, PartReader, Preview, Sentences } from '@berth/plan';
import { type Observed, planProcesses } from './plan.ts';

function observe(app: Application, read: PartReader): Observed {
  const { history } = read;
  const processes = Object.keys(history.current?.content.processes ?? {});
  return {
    history,
    deployments: read.list(kinds.deployment),
    cronJobs: read.list(kinds.cronJob),
    jobs: read.list(kinds.job),
    pods: read.pods(),
    autoscalers: new Map(processes.map((process) => [process, read.autoscaler(processName(app.name, process, false))])),
  };
}

const byProcess = (preview: Preview | undefined): Map<string | undefined, Deployment & CronJob> =>
  new Map(
    preview?.objects
      .filter(({ kind }) => kind !== 'Job')
      .map((object) => [object.metadata.labels?.[LABELS.process], object as Deployment & CronJob]),
  );

function effects(before: Preview | undefined, after: Preview): Sentences {
  const [old, next] = [byProcess(before), byProcess(after)];
  const changed = [...next].flatMap(([name, { spec }]): Sentences => {
    const was = old.get(name)?.spec;
    if (spec?.schedule) {
      const isSame = !differ(
        [was?.schedule, was?.timeZone, was?.suspend],
        [spec.schedule, spec.timeZone, spec.suspend],
      );
      return [
        !isSame &&
          `The process ${name} ${spec.suspend ? 'is paused' : `runs on the schedule ${spec.schedule} (${spec.timeZone})`}.`,
      ];
    }
    if (!was?.template) return [`The process ${name} starts.`];
    return [
      differ(was.template, spec?.template) && `The process ${name} restarts.`,
      was.replicas !== spec?.replicas && `The process ${name} scales from ${was.replicas} to ${spec?.replicas}.`,
    ];
  });
  return [...changed, ...[...old.keys()].map((name) => !next.has(name) && `The process ${name} is removed.`)];
}

export const processPart: Part<Observed> = {
  condition: 'ProcessesReady',
  components: ['process'],
  assume: observe,
  plan: planProcesses,
  effects,
};
