import { isRestoring, subjectOf } from '@berth/application';
import { actionCommand, withoutDatabase } from './action.ts';

export const discard = actionCommand('discard', {
  needs: 'Name a dump, or kept data',
  whyNot(live, name) {
    const { backups, kept = [], restore } = live.status?.database ?? {};
    const all = [...(backups?.available ?? []), ...kept.map((each) => each.name)];
    if (withoutDatabase(live) || name === undefined) return withoutDatabase(live);
    if (!all.includes(name))
      return `${live.metadata.name} has no dump or kept data of that name. It has ${all.join(', ') || 'none'}.`;
    const isRead = isRestoring(restore) && subjectOf(restore?.request ?? '') === name;
    return isRead && `A restore is reading ${name}. Wait until it has ended, or cancel it.`;
  },
});
