import { expect, test } from 'vitest';
import { phasesOf } from './phases.ts';

const kept = [{ name: 'before-20260102T030000Z-ab12' }, { name: 'before-20260101T030000Z-cd34', inArchiveOnly: true }];

test.for([
  ['latest#1', 'Checking Restoring Saving Starting'],
  ['import#1 hold', 'Checking Holding Restoring Saving Starting'],
  [kept[0].name, 'Checking Saving Starting'],
  [kept[1].name, 'Checking Restoring Saving Starting'],
])('%s goes through %s', ([request, phases]) => {
  expect(phasesOf(request, kept).join(' ')).toBe(phases);
});
