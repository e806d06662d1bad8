import type { Application, DatabaseStatus } from '@berth/application';
import type { KubeObject } from '@berth/kube';
import { desired, digest, idOf, type Plan, progressing, type Readiness } from '@berth/plan';
import { intactLogin, renderConnectionSecret, renderInlineObjects } from './access/connection.ts';
import { renderAdminSecret, revisionOf } from './access/credentials.ts';
import { renderCaConfigMap, renderNetworkPolicy, renderServices } from './access/network.ts';
import { planPooler, renderPooler } from './access/pooler.ts';
import { planSetup } from './access/setup.ts';
import { planArchive } from './archive/archive.ts';
import { renderOrders } from './archive/orders.ts';
import { sizeDuring } from './data/operation.ts';
import { type Inputs, planData } from './data/plan.ts';
import { planBackups } from './dumps/backups.ts';
import { planIdentity } from './identity.ts';
import { claimName, SETUP_ANNOTATION } from './layout.ts';
import { renderClaim } from './members/claims.ts';
import { renderDisruptionBudget } from './members/disruption-budget.ts';
import { findLeftovers } from './members/leftovers.ts';
import { primaryOf } from './members/members.ts';
import { maxConnections, tunedParameters } from './members/parameters.ts';
import { planPatroni } from './members/patroni-plan.ts';
import { renderAccess } from './members/rbac.ts';
import { renderStatefulSet } from './members/stateful-set.ts';
import { planSize, planStep } from './members/steps.ts';
import { isUidAssigned } from './members/uid.ts';
import { expansionSteps, formerPrimaryWrites, memberWrites, secretRefreshes } from './members/writes.ts';
import { withUid } from './pods/pod-settings.ts';
import { earlierScripts, renderJobScripts, renderMemberScripts } from './pods/scripts.ts';
import { reportPostgres } from './report.ts';
import { FACTS } from './state/facts.ts';
import { nextFacts } from './state/next-facts.ts';

const CLEARING = progressing('Clearing', 'Waiting for what is left of an earlier database of this name to be deleted.');

/** A plan that creates nothing yet, and only deletes `leftovers`. */
const blocked = (readiness: Readiness, leftovers: KubeObject[] = [], database?: DatabaseStatus): Plan => ({
  sequences: [],
  steps: leftovers.map((object) => ({ delete: object })),
  prune: 'never',
  report: () => ({ readiness, binding: { waitingFor: 'the database' }, status: { database } }),
});

export function planPostgres(asked: Application, inputs: Inputs): Plan {
  const { observed, credentials, password, liveConnection, archives } = inputs;
  const assignedUid = isUidAssigned(asked, observed);
  const { dbname, user, locale, growsTo, storage, backupStorage, refusal, isUnknownLocale } = planIdentity(
    asked,
    observed,
  );
  const app = withUid({ ...asked, database: { ...asked.database, locale } }, assignedUid);
  const login = { dbname, user, password: password.value ?? credentials['app-password'] };
  const revision = revisionOf(credentials, login);
  const loginWorks = primaryOf(observed.members)?.report.login === revision;
  const disksize = storage.size;

  const data = planData(app, inputs, { loginWorks, disksize });
  const { recovery, fill, lost, generation, isRestoring, isWithheld } = data;
  if (lost?.readiness && !observed.statefulSet) return blocked(lost.readiness, [], { startEmpty: lost.startEmpty });
  // Until the archive has been searched, what is left is the only sign that there was data.
  const leftovers = isWithheld && !recovery.replacesLostData ? undefined : findLeftovers(app, observed);
  if (leftovers) return blocked(CLEARING, leftovers);
  if (password.problem && observed.claims.length === 0) return blocked(password.problem);

  if (refusal && isUnknownLocale && observed.claims.length === 0) return blocked(refusal);

  const { salt } = credentials;
  const orders = renderOrders(app, {
    archives,
    disksize,
    salt,
    flush: recovery.flush?.token,
    isBusy: !!(data.isRecovering || recovery.isRequestOpen || recovery.withholdsDatabase),
    isUnproven: !!fill.isDue || ['switch', 'start', 'fill', 'abandon'].includes(recovery.restore?.step ?? ''),
  });
  const archive = planArchive(app, observed, archives.own, orders.archives);
  const facts = nextFacts(app, observed, data, {
    dbname,
    user,
    locale,
    assignedUid,
    archive: archive.known,
    hasGrown: growsTo ? true : undefined,
  });
  const { image } = facts.settings;
  const parameters = facts.tuned ? tunedParameters(app, facts.settings.parameters) : facts.settings.parameters;
  const phase = recovery.restore?.step;
  const backups = planBackups(app, observed, {
    image,
    storage: backupStorage,
    isPopulated: facts.major !== undefined && !isRestoring,
    isNeeded: phase === 'save' && !app.database.archive,
  });

  const size =
    facts.unfilled && phase === 'failed' ? 0 : (sizeDuring(app, recovery.restore) ?? planSize(app, observed));
  const isChangeable = !data.isRecovering || phase === 'start' || phase === 'return';
  const step = isChangeable ? planStep(app, observed, digest(parameters)) : {};
  const statefulSet = renderStatefulSet(app, { size, image, storage, generation });
  const setup = statefulSet.spec?.template.metadata?.annotations?.[SETUP_ANNOTATION];
  const updatePending =
    data.image.isOutdated ||
    (facts.berthImage !== undefined && image !== data.image.image) ||
    observed.members.some(({ pod }) => pod.metadata.annotations?.[SETUP_ANNOTATION] !== setup);
  const patroni = planPatroni(app, observed, { data, step, facts, parameters, size, disksize, updatePending });
  const claimNames = new Set([
    ...Array.from({ length: Math.max(1, size) }, (_, ordinal) => claimName(app, ordinal)),
    ...observed.claims.map(({ metadata }) => metadata.name),
  ]);
  const annotations = { [FACTS]: JSON.stringify(facts) };
  const claims = [...claimNames].map((name) => renderClaim(app, { name, annotations }, storage));
  const database = [
    ...desired(claims, 'amend'),
    ...patroni.objects,
    ...desired([statefulSet]),
    ...desired([data.settings.checkJob, fill.job, backups.job, backups.claim], 'amend'),
    ...desired([backups.schedule]),
  ];

  // Pods get a new password only once Postgres has it.
  const servedLogin = (observed.hasData && !loginWorks && intactLogin(liveConnection)) || login;
  const pooler = planPooler(app, observed, servedLogin, liveConnection);
  const connection = renderConnectionSecret(app, salt, servedLogin, { isPooled: pooler.isUsed });
  const extras = planSetup(app, observed, { roles: inputs.roles, login, salt, isRestoring, hasPooler: pooler.runs });
  const pooling = {
    image,
    connection,
    isRestoring,
    maxConnections: maxConnections(parameters),
    openToAll: facts.openToAll,
  };
  const inline = renderInlineObjects(app);
  const scripts = [renderMemberScripts(app), renderJobScripts(app)];
  const refresh = secretRefreshes(observed, revision, orders.revision, extras.revision);
  const keptJobs = backups.keep.filter((job) => !recovery.jobs.some(({ object }) => idOf(object) === idOf(job)));
  return {
    sequences: [
      [
        // The Services come first: on a name conflict, no connection Secret may point at someone else's Service.
        ...desired([
          ...renderServices(app, { isRestoring }),
          renderAdminSecret(app, credentials, login, { ...orders.values, ...extras.values }),
          renderCaConfigMap(app, credentials['tls.crt']),
          ...scripts,
          ...renderAccess(app),
          renderNetworkPolicy(app, facts),
          renderDisruptionBudget(app),
          connection,
        ]),
        ...(isWithheld ? desired([observed.statefulSet], 'leave') : database),
        ...recovery.jobs,
        ...desired([...keptJobs, ...earlierScripts(observed, scripts)], 'leave'),
        ...desired(pooler.runs ? renderPooler(app, pooling) : []),
        ...extras.secrets.map((object) => ({ object, field: 'spec.database.spec.roles' })),
      ],
      inline.map((object) => ({ object, field: `spec.database.spec.${object.kind.toLowerCase()}.metadata.name` })),
    ],
    steps: [
      ...formerPrimaryWrites(observed),
      ...observed.claims.flatMap((claim) => expansionSteps(claim, storage)),
      ...expansionSteps(observed.backupClaim, backupStorage),
      ...memberWrites(step),
      ...refresh.steps,
    ],
    report: reportPostgres(app, observed, {
      data,
      facts,
      loginWorks,
      step,
      backups,
      archive,
      updatePending,
      statefulSet,
      connection,
      inline,
      blockers: [
        lost?.readiness,
        refusal,
        password.problem,
        data.settings.readiness,
        fill.readiness,
        recovery.readiness,
        extras.readiness,
        pooler.readiness,
      ],
      notes: [fill.done, step.declined, patroni.primaryChanged, ...(recovery.notes ?? []), ...archive.notes],
      isSetUp: !extras.readiness,
      isPooling: pooler.readiness?.state !== 'progressing',
      awaitsSecretRefresh: refresh.isAwaited,
    }),
  };
}
