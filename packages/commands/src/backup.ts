import { specVolumes } from '@berth/application';
import { actionCommand, withoutDatabase } from './action.ts';

/** Of the database, and of each volume with an archive. It waits for a restore, a failover or another dump. */
export const backup = actionCommand('backup', {
  whyNot: (live) => !specVolumes(live.metadata, live.spec).some(({ archive }) => archive) && withoutDatabase(live),
});
