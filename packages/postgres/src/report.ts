import { type Application, names, type RestoreStatus, roleSecretName } from '@berth/application';
import type { ConfigMap, Secret, StatefulSet } from '@berth/kube';
import { type Finding, type Plan, progressing, soonest } from '@berth/plan';
import { intactLogin, renderBinding } from './access/connection.ts';
import { poolerBinding } from './access/pooler.ts';
import type { ArchivePlan } from './archive/archive.ts';
import { failedRequest } from './data/operation.ts';
import type { DataPlan } from './data/plan.ts';
import { isActive, type Restore, restoreStatus } from './data/record.ts';
import { hostOf } from './layout.ts';
import { requestedSize } from './members/claims.ts';
import { withImageAdvice } from './members/image.ts';
import { type Member, primaryOf } from './members/members.ts';
import { outOfMemoryMs } from './members/problems.ts';
import { POLL_MS } from './members/writes.ts';
import type { Observed } from './observe.ts';
import { databaseReadiness, type ReadinessInputs } from './readiness.ts';
import type { Facts } from './state/facts.ts';

export interface ReportInputs extends Omit<ReadinessInputs, 'warnings'> {
  data: DataPlan;
  facts: Facts;
  archive: ArchivePlan;
  statefulSet: StatefulSet;
  connection: Secret;
  inline: (ConfigMap | Secret)[];
  notes: (Finding | undefined)[];
  /** The primary has the spec's extensions and roles. */
  isSetUp: boolean;
  /** The pooler, if there is one, isn't starting. */
  isPooling: boolean;
  /** A member has yet to read the admin Secret. */
  awaitsSecretRefresh: boolean;
}

const UPDATING = progressing('Updating', 'The members are about to change.');
const ROUTED_AFTER_MS = 3000;

/** A Service leads to a pod only a moment after it has become ready. */
function isRouted(primary: Member | undefined, now: number): boolean {
  const since = primary?.pod.status?.conditions?.find(({ type }) => type === 'Ready')?.lastTransitionTime;
  return now - Date.parse(since ?? '') >= ROUTED_AFTER_MS;
}

function lastRestore(
  { recovery, fill }: DataPlan,
  recorded: Restore | undefined,
  filled?: string,
): RestoreStatus | undefined {
  if (recovery.checking) return recovery.checking;
  const { state, message } = fill.readiness ?? {};
  if (message) return { phase: state === 'stalled' ? 'Failed' : 'Restoring', message };
  return recorded
    ? restoreStatus(recorded)
    : filled === undefined
      ? undefined
      : { phase: 'Succeeded', message: filled };
}

export const reportPostgres =
  (app: Application, observed: Observed, inputs: ReportInputs): Plan['report'] =>
  (results) => {
    const { data, facts, loginWorks, step, backups, archive, statefulSet, connection, inline } = inputs;
    const { recovery, isRecovering, isWithheld } = data;
    const { members, now } = observed;
    const primary = primaryOf(members);
    const { applied, live } = results(statefulSet);
    const warnings = [data.fill.ignored, failedRequest(app, recovery.restore)].filter((each) => each !== undefined);
    const summary = databaseReadiness(app, observed, { ...inputs, warnings });
    const isChanging = live?.metadata.generation !== observed.statefulSet?.metadata.generation;
    const readiness =
      ((isRecovering || isWithheld) && recovery.readiness) ||
      (isChanging && summary.readiness?.state === 'ready' ? UPDATING : summary.readiness);

    const { live: served, failure } = results(connection);
    const isIntact = served && intactLogin(served) && failure?.reason !== 'NameConflict';
    const { isSetUp, isPooling } = inputs;
    const isReachable = loginWorks && isSetUp && isPooling && results(connection).applied && isRouted(primary, now);
    const [own, pooled] = [served && renderBinding(inline, served), served && poolerBinding(app, served)];
    const recorded = applied ? recovery.restore : observed.facts.restore;
    const binding =
      isIntact && inline.every((each) => results(each).live)
        ? {
            ...own,
            directEnv: pooled?.directEnv,
            annotations: { ...own?.annotations, ...pooled?.annotations },
            waitingFor: data.isRestoring ? "the database's restore" : isWithheld ? 'the database' : undefined,
            unready: isReachable ? undefined : 'the database',
          }
        : { waitingFor: 'the database' };

    const polls =
      (loginWorks && !isRouted(primary, now)) ||
      inputs.awaitsSecretRefresh ||
      step.progress ||
      recovery.readiness ||
      [...observed.createErrors.values()].includes(undefined);
    const recheckMs = polls ? POLL_MS : soonest(members.map((member) => outOfMemoryMs(member, now) || undefined));
    const { connectionSecret, primaryService, standbyService } = names(app.name);
    return {
      ...summary,
      ...(isRecovering && { ifWasReady: undefined }),
      readiness: withImageAdvice(readiness, data.image),
      // Only once the objects before the StatefulSet are written: they record these, so that each is reported once.
      notes: applied ? inputs.notes.flatMap((note) => (note ? { ...note, trigger: 'database' as const } : [])) : [],
      binding: { ...binding, stopsPods: isActive(recorded) || undefined },
      recheckMs: applied && data.hasAdvanced ? 0 : recheckMs,
      status: {
        database: {
          secretName: connectionSecret,
          host: hostOf(app, primaryService),
          readOnlyHost: hostOf(app, standbyService),
          dbname: facts.dbname,
          poolerHost: pooled?.directEnv && hostOf(app, names(app.name).pooler),
          disksize: facts.hasGrown && observed.claims[0] ? requestedSize(observed.claims[0]) : undefined,
          extensions: isSetUp ? app.database.extensions : undefined,
          roles:
            isSetUp && app.database.roles
              ? Object.fromEntries(
                  Object.keys(app.database.roles).map((role) => [role, roleSecretName(app.name, role)]),
                )
              : undefined,
          image: facts.berthImage,
          primary: primary?.name,
          members: members.map(({ name, role, state, ready }) => ({ name, role, state, ready })),
          backups: backups.status,
          archive: archive.status,
          restore: lastRestore(data, recorded, facts.filled),
          startEmpty: data.startEmpty,
          updatePending: inputs.updatePending || undefined,
        },
      },
    };
  };
