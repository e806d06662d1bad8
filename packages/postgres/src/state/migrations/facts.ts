import { FIRST_GENERATION, type Operation } from '../operation.ts';

/** In `restored`: whatever `restoreFrom` says has been acted on. */
export const ANY_RESTORE_FROM = 'any';

interface Restore extends Pick<Operation, 'since' | 'startedAt' | 'request' | 'what' | 'undo' | 'message'> {
  step: string;
  generation: string;
  previous?: { generation: string; initialize?: string; leader?: string; synchronous?: string[] };
}

/** The keys of version 1 that version 2 has in another form. */
interface Version1 {
  application?: { createdAt: string };
  restore?: Restore;
  restoring?: boolean;
  filled?: string;
  openToAll?: boolean;
  generation?: string;
  unfilled?: boolean;
}

/** Versions 0 and 1 don't name themselves. */
export const versionOfFacts = (value: object): number => ('application' in value ? 1 : 0);

/** Version 0 recorded neither its Application nor what it had restored. */
const toVersion1 = (facts: object): object => ({
  ...facts,
  application: { uid: '', createdAt: '' },
  restored: ANY_RESTORE_FROM,
});

/** In these steps the members had been told to run the new data. */
const SWITCHED = ['switch', 'start', 'fill', 'abandon', 'switchBack'];

/** One that was running goes back, since its Jobs have changed. */
function toOperation({
  step,
  generation,
  previous,
  since,
  startedAt,
  request,
  what,
  undo,
  message,
}: Restore): Operation {
  const hasEnded = step === 'succeeded' || step === 'failed';
  const back = previous ? (SWITCHED.includes(step) ? 'abandon' : 'return') : 'failed';
  const members = previous?.leader ? [previous.leader, ...(previous.synchronous ?? [])] : undefined;
  return {
    id: generation,
    step: hasEnded ? step : back,
    since,
    startedAt,
    request,
    what,
    source: {},
    candidate: { name: generation },
    previous: previous && { name: previous.generation, systemIdentifier: previous.initialize, members },
    undo: step === 'succeeded' ? undo : undefined,
    message: hasEnded ? message : 'Berth was upgraded meanwhile.',
  };
}

function toVersion2({ restore, restoring, filled, openToAll: _, ...facts }: Version1): object {
  const since = facts.application?.createdAt ?? '';
  const fill = {
    step: 'succeeded',
    generation: FIRST_GENERATION,
    since,
    startedAt: since,
    what: 'a dump',
    message: filled,
  };
  const last = restore ?? (filled === undefined ? undefined : fill);
  const isSwitched = restore && SWITCHED.includes(restore.step);
  return {
    ...facts,
    operation: last && toOperation(last),
    generation: isSwitched ? restore.previous?.generation : facts.generation,
    // No client has reached a database that was still being filled, so it is filled again.
    unfilled: facts.unfilled || restoring || (isSwitched && !restore.previous) || undefined,
  };
}

export const FACTS_MIGRATIONS = [toVersion1, toVersion2];
