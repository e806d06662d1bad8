import { expect, test } from 'vitest';
import { backupProgress, cancelProgress, copyProgress, discardProgress, restoreJudge } from './progress.ts';

const READY = { type: 'DatabaseReady', status: 'True' };

const shop = (database, { request = 'mine', conditions = [READY], spec = {} } = {}) => ({
  metadata: { namespace: 'team', name: 'shop', annotations: { 'delivion.io/restore': request } },
  spec: { database: { spec } },
  status: { database, conditions },
});

const restore = (phase, request = 'mine') => ({ restore: { phase, request, message: 'Said.' } });
const ARCHIVING = { type: 'DatabaseReady', status: 'False', reason: 'Archiving', message: 'First backup.' };

test.for([
  ["an earlier restore's success doesn't count", shop(restore('Succeeded', 'earlier')), undefined],
  [
    'it waits behind another',
    shop(restore('Restoring', 'earlier')),
    { waiting: 'Waiting for an earlier restore. Said.' },
  ],
  ['it shows its phase', shop(restore('Saving')), { waiting: 'Saving: Said.' }],
  [
    'it waits until the database is ready',
    shop(restore('Succeeded'), { conditions: [ARCHIVING] }),
    { waiting: 'First backup.' },
  ],
  ['it succeeds', shop(restore('Succeeded')), { done: 'Said.' }],
  ['it fails', shop(restore('Failed')), { failed: 'Said.' }],
  [
    'it is overtaken',
    shop(restore('Checking', 'theirs'), { request: 'theirs' }),
    { failed: expect.stringContaining('never began') },
  ],
])('following a restore: %s', ([, live, progress]) => {
  expect(restoreJudge()(live, shop({}))).toEqual(progress);
});

test('a request that another replaces in the annotation is followed to its own end', () => {
  const [judge, asked] = [restoreJudge(), shop({})];
  const overtaken = (database) => judge(shop(database, { request: 'theirs', conditions: [ARCHIVING] }), asked);
  expect(overtaken({})).toBeUndefined();
  expect(overtaken(restore('Restoring'))).toEqual({ waiting: 'Restoring: Said.' });
  expect(overtaken(restore('Succeeded'))).toEqual({ waiting: 'First backup.' });
  expect(overtaken(restore('Checking', 'theirs'))).toEqual({ done: 'Said.' });
});

test('a request that is removed before Berth has shown it fails after a while', () => {
  let time = 0;
  const judge = restoreJudge(() => time);
  expect(judge(shop({}, { request: 'cancel' }), shop({}))).toBeUndefined();
  time = 16_000;
  expect(judge(shop({}, { request: 'cancel' }), shop({}))).toEqual({ failed: expect.stringContaining('never began') });
});

test('a backup ends with a new dump and, with an archive, a new base backup', () => {
  const [old, made] = ['1', '2'].map((each) => ({ lastSuccess: each, available: [each] }));
  const asked = shop({ backups: old, archive: { backups: ['1'] } });
  const judge = (backups, archive) =>
    backupProgress(shop({ backups, archive }, { spec: { archive: archive && {} } }), asked);
  expect(judge(old)).toBeUndefined();
  expect(judge(made)).toEqual({ done: '2' });
  expect(judge({ ...old, failure: 'Full.', lastFailure: '2' })).toEqual({ failed: 'The dump failed: Full.' });
  expect(judge(made, { backups: ['1'] })).toHaveProperty('waiting');
  expect(judge(made, { backups: ['1'], failure: 'Down.' })).toEqual({
    failed: expect.stringContaining('no base backup. Down.'),
  });
  expect(judge(made, { backups: ['1', '2'] })).toEqual({ done: '2' });
});

test('a success lists what was left out, and its undo', () => {
  const ended = { ...restore('Succeeded').restore, leftOut: ['One.', 'Two.'], undo: 'before-x' };
  expect(restoreJudge()(shop({ restore: ended }), shop({}))).toEqual({
    done: 'Said.\n  One.\n  Two.\nUndo: berth db restore shop before-x -n team',
  });
});

test.for([
  [restore('Reverting'), { waiting: 'Reverting: Said.' }],
  [restore('Failed'), { done: 'Said.' }],
  [restore('Succeeded'), { failed: 'It was too late. Said.' }],
  [restore('Failed', 'later'), { failed: expect.stringContaining('no longer shows how') }],
])('a cancel is judged by the restore that it was meant for: %j', ([database, progress]) => {
  expect(cancelProgress(shop(database), shop(restore('Restoring')))).toEqual(progress);
});

test.for([
  [{}, { failed: expect.stringContaining('--replace') }],
  [restore('Starting'), { waiting: 'Said.' }],
  [restore('Succeeded'), { done: 'team/shop has the data. Said.' }],
])('a ready copy is a success only after a restore: %j', ([database, progress]) => {
  expect(copyProgress(shop(database))).toEqual(progress);
});

test('a discard ends once the name is no longer listed', () => {
  const asking = (name, available, failure) => ({
    metadata: { annotations: { 'delivion.io/discard': name } },
    status: { database: { backups: { available, failure } } },
  });
  expect(discardProgress(asking('a', ['a', 'b']), asking('a'))).toHaveProperty('waiting');
  expect(discardProgress(asking('b', ['a', 'b']), asking('a'))).toHaveProperty('failed');
  expect(discardProgress(asking('a', ['a'], "The dump a wasn't deleted: Why."), asking('a'))).toHaveProperty('failed');
  expect(discardProgress(asking('a', ['b']), asking('a'))).toEqual({ done: 'Deleted a.' });
});
