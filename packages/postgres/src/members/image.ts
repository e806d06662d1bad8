import type { Application } from '@berth/application';
import type { Readiness } from '@berth/plan';
import type { Observed } from '../observe.ts';

export interface ImagePlan {
  image: string;
  isBerths: boolean;
  /** A newer Berth has a newer image, which waits for `delivion.io/update-database`. */
  isOutdated: boolean;
}

export const isUpdateAsked = ({ actions }: Application, { store }: Observed): boolean =>
  actions.updateDatabase !== undefined && actions.updateDatabase !== store.updateHandled;

/** A database gets Berth's own image when it first needs pgBackRest, and then stays on it. */
export function planImage(app: Application, observed: Observed, offered: string, isNeeded: boolean): ImagePlan {
  const { berthImage } = observed.facts;
  if (app.database.hasOwnImage || !(isNeeded || berthImage))
    return { image: app.database.image, isBerths: false, isOutdated: false };
  const image = (observed.hasData && !isUpdateAsked(app, observed) && berthImage) || offered;
  return { image, isBerths: true, isOutdated: image !== offered };
}

export function withImageAdvice(
  readiness: Readiness | undefined,
  { image, isBerths }: ImagePlan,
): Readiness | undefined {
  if (!isBerths || readiness?.reason !== 'ImagePullFailed') return readiness;
  const advice = `An archive needs Berth's own Postgres image, which is set to ${image}. An administrator names it with --postgres-image, or postgresImage in the chart.`;
  return { ...readiness, message: `${readiness.message} ${advice}` };
}
