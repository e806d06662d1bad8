import type { Volume, VolumeStatus } from '@berth/application';
import {
  type ConditionFinding,
  type Note,
  progressing,
  type Readiness,
  request,
  stalled,
  type Verdict,
} from '@berth/plan';
import { TASK } from './jobs.ts';
import { INCONSISTENT, isActive } from './restore.ts';
import { isoTime, type JobRun } from './results.ts';
import type { VolumeState } from './state.ts';

export interface VolumeReport {
  readiness?: Readiness;
  degraded: ConditionFinding[];
  status: VolumeStatus;
  notes: Note[];
  backup?: Verdict;
  restore?: Verdict;
  growing?: string;
  recheckMs?: number;
}

export function readinessOf(
  { name, claim }: Volume,
  state: VolumeState,
  {
    isDeleted,
    restore,
    run,
    waitingFor,
  }: { isDeleted: boolean; restore: VolumeStatus['restore']; run?: JobRun; waitingFor?: string },
): Readiness | undefined {
  if (isDeleted)
    return stalled(
      'ClaimDeleted',
      `The PersistentVolumeClaim ${claim} has been deleted, and goes with its files once no pod has it.`,
    );
  const why = run?.failure ?? (run?.blocked?.state === 'stalled' ? run.blocked.message : undefined);
  if (state.unfilled && why)
    return stalled(
      'VolumeArchiveUnreadable',
      `The volume ${name} can't be filled from its archive, so its pods wait: ${why}`,
    );
  if (state.unfilled)
    return {
      ...progressing(
        'VolumeRestoring',
        waitingFor
          ? `The new volume ${name} waits for ${waitingFor}.`
          : `The new volume ${name} gets the files that its archive has.`,
      ),
      changesAt: run?.blocked?.changesAt,
    };
  if (!restore || !isActive(state.restore)) return undefined;
  return why && state.restore.step === 'revert'
    ? stalled('VolumeRestoreFailed', `${restore.message} That fails too, and Berth tries again: ${why}`)
    : { ...progressing('VolumeRestoring', restore.message), changesAt: run?.blocked?.changesAt };
}

export function fillNotes({ name, restoreFrom }: Volume, run: JobRun | undefined): Note[] {
  const { restored, isCopy, isInconsistent } = run?.result ?? {};
  const note = (message: string): Note[] => [{ trigger: 'volume', reason: 'VolumeFilled', message }];
  if (restored)
    return note(
      `The volume ${name} has the files of ${isCopy ? restoreFrom?.application : 'its archive'}, as of ${isoTime(restored)}.${isInconsistent ? ` ${INCONSISTENT}` : ''}`,
    );
  return restoreFrom && run
    ? note(`The volume ${name} starts empty, since ${restoreFrom.application} has no snapshot of it from then.`)
    : [];
}

export function backupVerdict({ name }: Volume, run: JobRun | undefined, refusal: Readiness | undefined): Verdict {
  const why = run?.failure ?? [run?.blocked, refusal].find((each) => each?.state === 'stalled')?.message;
  if (why) return request.failed(`The backup of the volume ${name} failed: ${why}`);
  if (run?.endedAt) return request.succeeded(`Made the snapshot ${run.result.snapshot} of the volume ${name}.`);
  return run
    ? request.running(`The volume ${name} is being backed up.`)
    : request.pending(`It waits for the volume ${name}.`);
}

/** Of the last backup, or of one that can't start. */
export function backupFailure(volume: Volume, state: VolumeState, runs: JobRun[]): ConditionFinding | undefined {
  const stuck = runs.find(
    ({ job, blocked }) => job.metadata.labels?.[TASK] === 'backup' && blocked?.state === 'stalled',
  );
  const failure = volume.archive && (stuck?.blocked?.message ?? state.failure);
  if (!failure) return undefined;
  const message = `The backup of the volume ${volume.name} failed: ${failure}`;
  return { reason: 'VolumeBackupFailed', message, commands: [{ name: 'backup' }] };
}
