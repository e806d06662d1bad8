import {
  type Application,
  LABELS,
  type PodTemplate,
  parseQuantity,
  parseTime,
  type Request,
  resolveVolumeRequest,
  subjectOf,
  type Volume,
} from '@berth/application';
import type { Job, PersistentVolumeClaim, Pod } from '@berth/kube';
import {
  applicationOwners,
  type Claim,
  type Desired,
  desired,
  labelledFor,
  type Results,
  refusesUid,
  type Step,
} from '@berth/plan';
import { expansionSteps } from '@berth/postgres';
import { almostFull, misuses, pendingGrowth, refusedChange, sharedArchive } from './findings.ts';
import { INPUTS, type JobInputs, ownRepository, renderJob, renderSchedule, TASK } from './jobs.ts';
import { backupFailure, backupVerdict, fillNotes, readinessOf, type VolumeReport } from './report.ts';
import {
  advance,
  isActive,
  needsVolumeAlone,
  restoreJob,
  restoreStatus,
  restoreVerdict,
  stopsPods,
} from './restore.ts';
import { type JobRun, withResults } from './results.ts';
import { storedState, type VolumeState } from './state.ts';

export interface Observed {
  claim?: PersistentVolumeClaim;
  stored?: VolumeState;
  runs: JobRun[];
  /** Of any component, that have the claim and haven't ended. */
  holders: Pod[];
  /** A Deployment's template has the claim. */
  isMounted: boolean;
  /** Why the API server has refused pods of the app, or of this volume's Jobs. */
  refusals: string[];
}

export interface Context {
  app: Application;
  template: PodTemplate;
  image?: string;
  now: number;
  /** Such as "the database", which may yet find that its archive is another's, or isn't there. */
  waitingFor?: string;
  backup?: Request;
  restore?: Request;
}

export interface VolumePlan {
  state: VolumeState;
  claim: Claim;
  /** No new pod may start. */
  isAwaited: boolean;
  sequence: Desired[];
  steps: Step[];
  report(results: Results): VolumeReport;
}

/** A failed fill or revert is tried again after this. */
const RETRY_MS = 30_000;

function renderClaim(app: Application, volume: Volume, state: VolumeState): PersistentVolumeClaim {
  const { claim: name, accessMode, storageClassName, size } = volume;
  return labelledFor(app, 'volume', {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name, labels: { [LABELS.volume]: volume.name }, annotations: storedState(state) },
    spec: { accessModes: [accessMode], storageClassName, resources: { requests: { storage: size } } },
  });
}

function fillJob(inputs: JobInputs, claim: PersistentVolumeClaim): Job {
  const { app, volume } = inputs;
  const afresh = parseTime(subjectOf(app.actions.startEmpty ?? ''));
  const until = volume.restoreFrom?.time;
  const values = {
    ...(afresh.kind === 'time' && { IGNORE_UNTIL: String(afresh.seconds) }),
    ...(until && { SOURCE_TIME: String(Date.parse(until) / 1000) }),
  };
  return renderJob(inputs, 'fill', [claim.metadata.uid, volume.archive, volume.restoreFrom, values], {
    mount: 'one',
    values,
  });
}

/** With what the Jobs and the pods have shown, and before any step. */
function observedState({ app, restore }: Context, volume: Volume, observed: Observed): VolumeState {
  const { claim, stored, runs, holders, isMounted, refusals } = observed;
  const unfilled = isMounted ? 'replaces' : 'new';
  const state = stored ?? { version: 1, application: '', unfilled };
  const size = claim?.status?.capacity?.storage;
  const users = holders.flatMap(({ metadata, status }) =>
    metadata.labels?.[LABELS.component] === 'volume' ? [] : (status?.containerStatuses ?? []),
  );
  return {
    ...withResults(state, runs, ownRepository(app, volume), size === undefined ? undefined : parseQuantity(size)),
    application: app.uid,
    // A manifest that is applied again must not replace the files.
    ignored: state.application === app.uid ? state.ignored : restore?.value,
    unfilled: volume.archive || volume.restoreFrom ? state.unfilled : undefined,
    user: users.find(({ name }) => name === app.template.spec.containers[0]?.name)?.user?.linux?.uid ?? state.user,
    isUserAssigned: state.isUserAssigned ?? (refusals.some(refusesUid) || undefined),
  };
}

/** Berth's own backups: those that run, and the newest for its log. The CronJob removes its own. */
function keptBackups(runs: JobRun[], planned: Job | undefined): Job[] {
  const own = runs
    .filter(({ job }) => job.metadata.labels?.[TASK] === 'backup' && applicationOwners(job).length > 0)
    .sort((a, b) => (b.endedAt ?? '9').localeCompare(a.endedAt ?? '9'));
  return own.flatMap(({ job, endedAt }, index) =>
    job.metadata.name !== planned?.metadata.name && (!endedAt || (index === 0 && !planned)) ? job : [],
  );
}

/** Each step is stored on the claim before its Job is made. */
export function planVolume(context: Context, spec: Volume, observed: Observed): VolumePlan {
  const { app, template, image, now, waitingFor, backup, restore: asked } = context;
  const { claim, stored, runs, holders } = observed;
  const volume = {
    ...spec,
    accessMode: claim?.spec?.accessModes?.includes('ReadWriteMany')
      ? 'ReadWriteMany'
      : claim
        ? 'ReadWriteOnce'
        : spec.accessMode,
  } as const;
  const runOf = (job: Job | undefined): JobRun | undefined =>
    runs.find((run) => run.job.metadata.name === job?.metadata.name);
  const state = observedState(context, volume, observed);
  const inputs: JobInputs = { app, volume, state, claimUid: claim?.metadata.uid, template, image };
  const isDeleted = !!claim?.metadata.deletionTimestamp;
  const isUsable = !!claim && !isDeleted;

  const filling = isUsable && state.unfilled && !waitingFor ? fillJob(inputs, claim) : undefined;
  const filled = runOf(filling);
  if (filled?.endedAt && !filled.failure) state.unfilled = undefined;

  const other = holders.find(({ metadata }) => !metadata.ownerReferences?.some(({ kind }) => kind === 'ReplicaSet'));
  const found =
    asked && ![state.restore?.request, state.ignored].includes(asked.value)
      ? resolveVolumeRequest([volume], () => state.snapshots, asked.value)
      : undefined;
  if (isActive(state.restore)) {
    const run = runOf(restoreJob(inputs));
    const restore = { ...state.restore, hasSqlite: state.restore.hasSqlite ?? run?.result.hasSqlite };
    const isFree = !other || (!needsVolumeAlone(volume, restore) && !runs.some(({ endedAt }) => !endedAt));
    state.restore = advance(restore, run, isFree);
  } else if (asked && typeof found === 'object' && isUsable && !state.unfilled)
    state.restore = {
      request: asked.value,
      step: 'check',
      snapshot: found.found,
      path: found.path,
      earlierUndo: state.restore && restoreStatus(volume.name, state.restore).undo,
    };
  const restoring = isUsable ? restoreJob(inputs) : undefined;

  const isPaused = !!state.unfilled || isActive(state.restore) || !!waitingFor;
  const isBusy = !isUsable || isPaused;
  const requested =
    volume.archive && backup ? renderJob(inputs, 'backup', backup.value, { values: { TAGS: 'requested' } }) : undefined;
  // An archive that is new to the volume gets its files at once.
  const first =
    volume.archive && !state.archive && !requested
      ? renderJob(inputs, 'backup', [claim?.metadata.uid, volume.archive])
      : undefined;
  const isRunning = runs.some(
    ({ endedAt, job }) => !endedAt && job.metadata.name !== (requested ?? first)?.metadata.name,
  );
  const backingUp = [requested ?? first].find((job) => runOf(job) ?? !(isBusy || isRunning));
  const schedule = renderSchedule(inputs, isPaused || claim?.status?.phase === 'Pending');

  const jobs = [state.unfilled && filling, restoring, backingUp].flatMap((job) => job || []);
  const retried = [filled, state.restore?.step === 'revert' ? runOf(restoring) : undefined].find((run) => run?.failure);
  const retryInMs = retried && Date.parse(retried.endedAt ?? '') + RETRY_MS - now;
  const isOutdated = ({ job, endedAt, blocked }: JobRun): boolean =>
    !endedAt &&
    !!blocked &&
    job.metadata.annotations?.[INPUTS] !== schedule.spec?.jobTemplate.metadata?.annotations?.[INPUTS];
  // Pods that had a lost claim would take its empty successor.
  const awaitsPods = !claim && state.unfilled === 'replaces' && holders.length > 0;
  const object = renderClaim(app, volume, state);
  const isWithheld = state.unfilled === 'replaces' || stopsPods(inputs);
  const isCovered = template.spec.volumes?.some(({ name }) => name === volume.name);
  return {
    state,
    isAwaited: !!state.unfilled || stopsPods(inputs),
    claim: {
      name: volume.claim,
      processes: volume.processes,
      writers: volume.writers,
      isOnOneNode: volume.accessMode === 'ReadWriteOnce',
      mount: { name: isCovered ? `berth-${volume.name}` : volume.name, path: volume.path },
      isWithheld,
    },
    sequence: [
      { object, write: awaitsPods ? 'leave' : 'amend', quiet: !!claim },
      ...desired(jobs, 'amend').map((each) => ({ ...each, quiet: true })),
      // The pods of ended Jobs would keep a deleted claim from going.
      ...(isDeleted ? [] : [{ object: schedule, quiet: !!claim }]),
      ...desired(isDeleted ? [] : keptBackups(runs, backingUp), 'leave'),
    ],
    steps: [
      ...expansionSteps(claim, { size: volume.size }),
      ...runs
        .filter((run) => isOutdated(run) || (run === retried && (retryInMs ?? 1) <= 0))
        .map(({ job }) => ({ delete: job })),
    ],
    report(results) {
      const { live, applied } = results(object);
      const shown = applied ? state : (stored ?? state);
      const restore =
        shown.restore && restoreStatus(volume.name, shown.restore, runOf(restoring)?.endedAt && other?.metadata.name);
      const readiness = readinessOf(volume, shown, {
        isDeleted,
        restore,
        run: shown.unfilled ? filled : runOf(restoring),
        waitingFor,
      });
      return {
        readiness,
        growing: pendingGrowth(volume, live),
        degraded: [
          backupFailure(volume, shown, runs) ?? [],
          sharedArchive(volume, shown) ?? [],
          almostFull(volume, shown, live) ?? [],
          (live && refusedChange(spec, live)) ?? [],
          misuses(app, volume, template),
        ].flat(),
        status: {
          claim: volume.claim,
          size: live?.status?.capacity?.storage?.toString(),
          usedBytes: shown.measured?.used,
          measuredAt: shown.measured?.at,
          archive: ownRepository(app, volume),
          snapshots: shown.snapshots,
          restore,
        },
        notes: applied && stored?.unfilled && !state.unfilled ? fillNotes(volume, filled) : [],
        backup: requested && backupVerdict(volume, runOf(requested), backingUp && results(backingUp).failure),
        restore: asked && restore?.request === asked.value ? restoreVerdict(restore, readiness) : undefined,
        // Berth's own writes trigger no reconcile, and a step that was stored has its work to do.
        recheckMs:
          applied && (!claim || stored?.unfilled !== state.unfilled || stored?.restore?.step !== state.restore?.step)
            ? 0
            : retryInMs && Math.max(1000, retryInMs),
      };
    },
  };
}
