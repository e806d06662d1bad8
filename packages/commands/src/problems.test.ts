import { expect, test } from 'vitest';
import { problemsToShow } from './problems.ts';

const crashes = 'Container web keeps crashing with exit code 1.';
const inWatch = (how: string) => `Container web ${how} during the release's watch.`;

test.for([
  [crashes, crashes, 1],
  [crashes, inWatch('crashed with exit code 1'), 1],
  ['Container web ran out of memory and was killed (OOMKilled).', inWatch('ran out of memory'), 1],
  [crashes, inWatch('crashed with exit code 13'), 2],
  [`Process worker: ${crashes}`, inWatch('crashed with exit code 1'), 2],
])('"%s" and a release that failed with "%s" are shown as %i', ([cause, failure, count]) => {
  const release = { reason: 'ReleaseFailed', cause: `Release 2 failed: ${failure}` };
  const problems = [{ reason: 'CrashLoop', cause }, release];
  const shown = problemsToShow({ metadata: { generation: 1 }, status: { observedGeneration: 1, problems } });
  expect(shown).toHaveLength(count);
  expect(shown).toContain(release);
});
