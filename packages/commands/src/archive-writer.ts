import { normalizeDatabase } from '@berth/application';
import { actionCommand, withoutDatabase } from './action.ts';

export const archiveWriter = actionCommand('archiveWriter', {
  needs: 'Give the value that the problem ArchiveInUse names',
  whyNot: (live) =>
    withoutDatabase(live) ??
    (!normalizeDatabase(live.spec.database).archive && `${live.metadata.name} has no archive.`),
});
