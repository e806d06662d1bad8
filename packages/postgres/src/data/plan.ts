import { type Application, DEFAULT_POSTGRES_IMAGE } from '@berth/application';
import type { Secret } from '@berth/kube';
import type { Credentials } from '../access/credentials.ts';
import type { Password } from '../access/password.ts';
import type { Roles } from '../access/setup.ts';
import type { Archives } from '../archive/location.ts';
import { type ImagePlan, planImage } from '../members/image.ts';
import { planSettings, type SettingsPlan } from '../members/settings.ts';
import type { Observed } from '../observe.ts';
import { planRestore, type RestorePlan, requestOf } from './fill.ts';
import { findLostData, type LostData } from './lost-data.ts';
import { generationOf, planRecovery, type RecoveryPlan } from './operation.ts';
import { isActive } from './record.ts';
import { isUnfilled, readRequest } from './request.ts';

export interface Inputs {
  observed: Observed;
  credentials: Credentials;
  password: Password;
  roles: Roles;
  liveConnection?: Secret;
  archives: Archives;
  postgresImage?: string;
  /** For a preview, which takes a search of the archive as done. */
  isAssumed?: boolean;
}

/** Which data the members run, and on which image. */
export interface DataPlan {
  image: ImagePlan;
  settings: SettingsPlan;
  /** A restore in place, or from an archive. */
  recovery: RecoveryPlan;
  /** The dump that a new database is filled from. */
  fill: RestorePlan;
  /** The data is gone, and the archive doesn't bring it back. */
  lost?: LostData;
  /** The value that `delivion.io/start-empty` needs. */
  startEmpty?: string;
  generation?: string;
  isRecovering: boolean;
  /** The restore begins, or takes a step, in this reconcile. */
  hasAdvanced: boolean;
  /** Until the archive has been searched, no volume and no member is made. */
  isWithheld: boolean;
  /** The user has chosen a dump, or an empty database, in place of lost data. */
  startsAgain: boolean;
  /** Clients are kept out. */
  isRestoring: boolean;
}

export function planData(
  app: Application,
  { observed, credentials, archives, postgresImage = DEFAULT_POSTGRES_IMAGE, isAssumed }: Inputs,
  { loginWorks, disksize }: { loginWorks: boolean; disksize: string },
): DataPlan {
  const { facts, hasData, members } = observed;
  const missing = findLostData(app, observed);
  const request = isAssumed ? undefined : readRequest(app, observed, missing);
  const usesArchive = app.database.archive ?? request?.search ?? (isActive(facts.restore) && facts.restore?.found);
  const image = planImage(app, observed, postgresImage, !!usesArchive);
  const movesData = image.isBerths && hasData && !missing && image.image !== facts.settings?.image;
  const settings = planSettings(app, observed, image.image, movesData);
  const running = { image: settings.settings.image, loginWorks };
  const search = { archives, salt: credentials.salt, image: image.image, disksize };
  const recovery = planRecovery(app, observed, { ...running, request, search });
  const { restore, withholdsDatabase = false } = recovery;
  const [isRecovering, hasAdvanced] = [isActive(restore), restore !== facts.restore];

  const lost = isRecovering || withholdsDatabase ? undefined : missing;
  const startsAgain = lost !== undefined && !lost.readiness;
  const hasSettled = hasAdvanced && restore?.step === 'succeeded' && restore.settlesRestoreFrom;
  const fill =
    isRecovering || hasAdvanced || withholdsDatabase || recovery.checking
      ? { restored: hasSettled ? requestOf(app) : facts.restored, isDue: !isRecovering && facts.restoring }
      : planRestore(app, observed, { ...running, isNew: startsAgain || isUnfilled(observed) });
  return {
    image,
    settings,
    recovery,
    fill,
    lost,
    startEmpty: (lost ?? (recovery.readiness?.state === 'stalled' ? missing : undefined))?.startEmpty,
    generation: generationOf(restore, observed),
    isRecovering,
    hasAdvanced,
    isWithheld: withholdsDatabase && (members.length === 0 || isUnfilled(observed)),
    startsAgain,
    isRestoring: isRecovering || !!fill.isDue,
  };
}
