import { expect, test } from 'vitest';
import { advance, EMPTY } from './outbox.ts';

const finding = (reason) => ({ reason, message: `${reason}.` });
const problemOf = (severity) => (text) => {
  const [reason, process] = text.split(' of ');
  return { severity, reason, process, cause: `${reason}.`, cure: '' };
};
const stateOf = (ready, { stalled = [], degraded = [], notes = [] } = {}) => {
  const problems = [...[stalled].flat().map(problemOf('Stalled')), ...degraded.map(problemOf('Degraded'))];
  return {
    status: { conditions: [{ type: 'Ready', status: ready, reason: problems[0]?.reason }], problems },
    notes: notes.map(finding),
  };
};
const [READY, BUSY, CRASHING] = [stateOf('True'), stateOf('False'), stateOf('False', { stalled: 'CrashLoop' })];

/** One state a minute. Berth restarts before each, and has only what it stored. */
function told(...states) {
  let outbox = EMPTY;
  return states.flatMap((state, minute) => {
    const { waiting, ...rest } = advance(JSON.parse(JSON.stringify(outbox)), state, minute * 60_000).outbox;
    outbox = { ...rest, waiting: [] };
    return waiting.map(({ event, reason }) => `${minute} ${event} ${reason}`);
  });
}

const times = (count, ...states) => Array.from({ length: count }, () => states).flat();

test('a cause is told once, and its end only when the Application is ready', () => {
  expect(told(BUSY, READY, CRASHING, CRASHING, BUSY, CRASHING, BUSY, READY, READY)).toEqual([
    '2 stalled CrashLoop',
    '7 recovered CrashLoop',
  ]);
});

test('a flapping cause is told again only once it has lasted, or has been away for an hour', () => {
  const flaps = times(100, CRASHING, READY);
  const first = ['0 stalled CrashLoop', '1 recovered CrashLoop'];
  expect(told(...flaps)).toEqual(first);
  expect(told(...flaps, ...times(12, CRASHING), READY)).toEqual([
    ...first,
    '210 stalled CrashLoop',
    '212 recovered CrashLoop',
  ]);
  expect(told(...flaps, ...times(60, READY), CRASHING)).toEqual([...first, '260 stalled CrashLoop']);
});

test('each cause of Degraded is told by itself, and a failing webhook is none', () => {
  const degraded = (...reasons) => stateOf('True', { degraded: reasons });
  expect(
    told(
      degraded('DiskAlmostFull'),
      degraded('DiskAlmostFull', 'BackupFailed'),
      degraded('BackupFailed', 'NotifyFailed'),
    ),
  ).toEqual(['0 degraded DiskAlmostFull', '1 backup-failed BackupFailed', '2 recovered DiskAlmostFull']);
});

test('the end of a release is told once, and a run of failovers once in ten minutes', () => {
  const failed = (reason) => stateOf('False', { stalled: reason, notes: [reason] });
  const failover = stateOf('True', { notes: ['Failover'] });
  const released = stateOf('True', { notes: ['RollingOut', 'Released'] });
  expect(told(failed('ReleaseFailed'), failed('RolledBack'), released, ...times(11, failover))).toEqual([
    '0 release-failed ReleaseFailed',
    '1 rolled-back RolledBack',
    '2 released Released',
    '3 failover Failover',
    '13 failover Failover',
  ]);
});

test('no problem hides another: an outage after a rollback is told, and so is each process by itself', () => {
  const having = (...stalled) => stateOf('False', { stalled });
  expect(
    told(
      stateOf('False', { stalled: 'RolledBack', notes: ['RolledBack'] }),
      having('CrashLoop', 'RolledBack'),
      having('CrashLoop', 'CrashLoop of worker', 'RolledBack'),
      having('RolledBack'),
    ),
  ).toEqual(['0 rolled-back RolledBack', '1 stalled CrashLoop', '2 stalled CrashLoop', '3 recovered CrashLoop']);
});

test('the end of one problem names those that go on', () => {
  const [both, one] = [['CrashLoop', 'CrashLoop of worker'], ['CrashLoop of worker']].map((stalled) =>
    stateOf('False', { stalled }),
  );
  expect(advance(advance(EMPTY, both, 0).outbox, one, 1).outbox.waiting.at(-1).message).toBe(
    'Recovered from CrashLoop. Still open: CrashLoop of worker.',
  );
});
