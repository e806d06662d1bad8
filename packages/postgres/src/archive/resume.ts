import { type Application, parseTime, subjectOf } from '@berth/application';
import { digest } from '@berth/plan';
import type { Search } from '../messages/archive.ts';

/** An archive records it, so that a `restoreFrom` that stays in the manifest never wins over later data. */
export const restoreFromDigest = ({ database }: Application): string | undefined =>
  database.restoreFrom && digest(database.restoreFrom);

/** What `delivion.io/archive-writer` takes. It is from the UID, so it means nothing in a copy of the manifest. */
export const writerId = ({ uid }: Application): string => uid.slice(0, 8);

export const namedWriter = ({ actions }: Application): string | undefined => actions.archiveWriter?.split('#')[0];

/** When a database without data takes the archive of its name. `isNew`: its `restoreFrom` hasn't been acted on. */
export function resumeOf(app: Application, isNew: boolean): Search['resume'] {
  const afresh = parseTime(subjectOf(app.actions.startEmpty ?? ''));
  return {
    restoreFrom: isNew ? restoreFromDigest(app) : undefined,
    ignoreUntil: afresh.kind === 'time' ? afresh.seconds : undefined,
    writer: namedWriter(app),
  };
}
