import { NOTHING_LOST, parseTime } from '@berth/application';
import { actionCommand, withoutDatabase } from './action.ts';

export const startEmpty = actionCommand('startEmpty', {
  needs: 'Give status.database.startEmpty',
  whyNot(live, subject) {
    const token = live.status?.database?.startEmpty;
    const fits = subject === undefined ? !!token : subject === token || parseTime(subject).kind === 'time';
    return withoutDatabase(live) ?? (!fits && NOTHING_LOST);
  },
});
