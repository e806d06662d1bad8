import type { Application } from '@berth/application';
import type { KubeObject } from '@berth/kube';
import type { Desired, Finding } from '@berth/plan';
import type { DataPlan } from '../data/plan.ts';
import { electionOf } from '../data/steps.ts';
import type { Observed } from '../observe.ts';
import type { Facts } from '../state/facts.ts';
import { primaryOf } from './members.ts';
import { renderPatroniConfigMaps, withElection, withoutState } from './patroni-config.ts';
import type { PatroniState } from './patroni-state.ts';
import type { MemberStep } from './steps.ts';

interface PatroniInputs {
  data: DataPlan;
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
  const primary = primaryOf(members)?.name;
  const primaryChanged = data.isRecovering || data.hasAdvanced ? undefined : primaryChange(store.known, primary);
  const configMaps = renderPatroniConfigMaps(app, store, {
    parameters,
    disksize,
    synchronousCount: step.allSynchronous ? Math.max(1, size - 1) : 1,
    switchover: step.switchover,
    // An annotation that was set before the database existed doesn't request a switchover.
    switchoverHandled: step.switchoverHandled || !hasData ? app.actions.switchover : undefined,
    updateHandled: updatePending ? undefined : app.actions.updateDatabase,
    known: {
      primary: primary ?? store.known.primary,
      successor: step.switchover?.member ?? step.successor ?? (primaryChanged ? undefined : store.known.successor),
    },
    facts,
  });
  const election = facts.restore && electionOf(app, facts.restore);
  const edit = (live: KubeObject): KubeObject =>
    election ? withElection(live, election) : data.startsAgain ? withoutState(live, store) : live;
  // Reversed, so that the config ConfigMap, which says whether a database exists, is written last.
  return { objects: configMaps.toReversed().map((object) => ({ object, write: 'amend', edit })), primaryChanged };
}
