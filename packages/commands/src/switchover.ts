import { NO_STANDBY, normalizeDatabase } from '@berth/application';
import { actionCommand, withoutDatabase } from './action.ts';

export const switchover = actionCommand('switchover', {
  whyNot: (live) => withoutDatabase(live) ?? (normalizeDatabase(live.spec.database).clustersize === 1 && NO_STANDBY),
});
