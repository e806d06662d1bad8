import type { Application } from '@berth/application';
import { needsCurrentAgent } from '../access/setup.ts';
import type { DataPlan } from '../data/plan.ts';
import { isUnfilled, withHandled } from '../data/request.ts';
import { isUpdateAsked } from '../members/image.ts';
import { primaryOf } from '../members/members.ts';
import type { Observed } from '../observe.ts';
import { type Facts, isOfFirstRelease } from './facts.ts';

/** What this reconcile records on the volumes. */
export function nextFacts(
  app: Application,
  observed: Observed,
  { image, settings: { settings, checked }, recovery, fill, generation, startsAgain, ...data }: DataPlan,
  { hasGrown, ...given }: Pick<Facts, 'dbname' | 'user' | 'locale' | 'assignedUid' | 'archive' | 'hasGrown'>,
): Facts {
  const { facts, isCreating, hasData } = observed;
  const primary = primaryOf(observed.members);
  const areCurrent = !!primary && observed.members.every(({ report }) => report.setup !== undefined);
  return {
    application: { uid: app.uid, createdAt: app.createdAt },
    dbname: given.dbname,
    user: given.user,
    major: startsAgain ? undefined : (facts.major ?? primary?.report.major),
    settings,
    checked,
    assignedUid: given.assignedUid,
    restoring: fill.isDue || undefined,
    restored: fill.restored,
    filled: fill.done?.message ?? (startsAgain || recovery.restore ? undefined : facts.filled),
    creating: (!primary && (startsAgain || isCreating || !hasData)) || undefined,
    openToAll: (!app.database.allowFrom && (isOfFirstRelease(facts) || facts.openToAll)) || undefined,
    berthImage: image.isBerths ? (settings.image === image.image ? image.image : facts.berthImage) : undefined,
    generation,
    restore: recovery.restore,
    restoresHandled: recovery.isRequestOpen ? facts.restoresHandled : withHandled(app, facts.restoresHandled),
    unfilled: (isUnfilled(observed) && (data.hasAdvanced || data.isRecovering)) || undefined,
    archive: given.archive,
    locale: given.locale,
    hasGrown: hasGrown || facts.hasGrown,
    tuned: facts.tuned || !hasData || isUpdateAsked(app, observed) || needsCurrentAgent(app) || areCurrent || undefined,
  };
}
