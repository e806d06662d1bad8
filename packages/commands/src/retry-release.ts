import { hasStopped, nothingToRetry } from '@berth/application';
import { actionCommand } from './action.ts';
import { releaseProgress } from './release-progress.ts';

export const retryRelease = actionCommand('retryRelease', {
  whyNot: ({ metadata, status }) =>
    !(hasStopped(status?.release?.phase) && status?.observedGeneration === metadata.generation) &&
    nothingToRetry(metadata.name),
  progress: releaseProgress,
});
