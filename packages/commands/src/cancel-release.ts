import { nothingToCancel } from '@berth/application';
import { actionCommand } from './action.ts';

export const cancelRelease = actionCommand('cancelRelease', {
  whyNot: ({ metadata, status }) => !status?.release?.inProgress && nothingToCancel(metadata.name),
});
