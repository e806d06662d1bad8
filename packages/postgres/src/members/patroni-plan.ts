import type { Application } from '@berth/application';
import type { KubeObject } from '@berth/kube';
import { type Desired, type Finding, newestRequest, nextRequest } from '@berth/plan';
import type { GenerationOrder } from '../messages/data.ts';
import type { Observed } from '../observe.ts';
import type { Facts } from '../state/facts.ts';
import { primaryOf } from './members.ts';
import { type Reset, renderPatroniConfigMaps, withoutState, withReset } from './patroni-config.ts';
import type { PatroniState } from './patroni-state.ts';
import type { MemberStep } from './steps.ts';

interface PatroniInputs {
  data: { order?: GenerationOrder; reset?: Reset; isCuttingOver: boolean; startsAgain: boolean };
  step: MemberStep;
  facts: Facts;
  parameters: Record<string, string>;
  size: number;
  disksize: string;
  updatePending: boolean;
}

function primaryChange({ primary, successor }: PatroniState['known'], now: string | undefined): Finding | undefined {
  if (!primary || !now || now === primary) return undefined;
  const reason = successor === now ? 'Switchover' : 'Failover';
  return { reason, message: `${reason}: ${now} has taken over from ${primary} as the primary.` };
}

/** Patroni's ConfigMaps, which also record the primary that was last reported. */
export function planPatroni(
  app: Application,
  { store, members, hasData }: Observed,
  { data, step, facts, parameters, size, disksize, updatePending }: PatroniInputs,
): { objects: Desired[]; primaryChanged?: Finding } {
  const { order, reset } = data;
  const primary = primaryOf(members)?.name;
  const primaryChanged = data.isCuttingOver ? undefined : primaryChange(store.known, primary);
  const configMaps = renderPatroniConfigMaps(app, store, {
    parameters,
    disksize,
    synchronousCount: step.allSynchronous ? Math.max(1, size - 1) : 1,
    switchover: step.switchover,
    // An annotation that was set before the database existed doesn't request a switchover.
    switchoverHandled: step.switchoverHandled || !hasData ? nextRequest(app, 'switchover')?.value : undefined,
    updateHandled: updatePending ? undefined : newestRequest(app, 'updateDatabase')?.value,
    known: {
      primary: primary ?? store.known.primary,
      successor: step.switchover?.member ?? step.successor ?? (primaryChanged ? undefined : store.known.successor),
    },
    facts,
    order,
  });
  const edit = (live: KubeObject): KubeObject =>
    data.startsAgain ? withoutState(live, store) : reset ? withReset(live, reset) : live;
  // The config ConfigMap has the members' order, and says whether a database exists. So it is written before a reset
  // that they must wait for, and otherwise last.
  const ordered = order?.stop ? configMaps : configMaps.toReversed();
  return { objects: ordered.map((object) => ({ object, write: 'amend', edit })), primaryChanged };
}
