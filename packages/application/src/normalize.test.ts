import { expect, test } from 'vitest';
import { normalize } from './normalize.ts';

const scheduleOf = (database, name = 'shop') =>
  normalize({ metadata: { name, namespace: 'team' }, spec: { database } }).database.backup.schedule;

test.for([
  [true, expect.stringMatching(/^\d+ [1-4] \* \* \*$/)],
  [{ spec: { backup: { keep: 2 } } }, scheduleOf(true)],
  [{ spec: { backup: { schedule: '@hourly' } } }, '@hourly'],
  [{ spec: { backup: { schedule: 'never' } } }, undefined],
  [{ spec: { existingSecret: { name: 'managed' } } }, undefined],
  [false, undefined],
])('the database %j is dumped on the schedule %s', ([database, schedule]) => {
  expect(scheduleOf(database)).toEqual(schedule);
});

test('default dumps are spread over the night', () => {
  const schedules = Array.from({ length: 100 }, (_, index) => scheduleOf(true, `app-${index}`));
  expect(new Set(schedules).size).toBeGreaterThan(70);
  for (const schedule of schedules) expect(schedule).toMatch(/^[1-5]?\d [1-4] /);
});
