import { expect, test } from 'vitest';
import { awaitStep } from './step.ts';

const failing = () => Promise.reject({ stderr: '1\n2\n3\n4\n5\nno space\n------\nDockerfile:3\nRUN x\n' });

test('a step that fails gives its last lines, unless it was interrupted', async () => {
  await expect(awaitStep('Building', failing(), {})).rejects.toThrow(/^Building failed: 2\n3\n4\n5\nno space$/);
  const signal = AbortSignal.abort(new Error('Interrupted'));
  await expect(awaitStep('Building', failing(), { signal })).rejects.toThrow('Interrupted');
});
