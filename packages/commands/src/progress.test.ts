import { expect, test } from 'vitest';
import { backup } from './backup.ts';
import { copyProgress } from './copy.ts';
import { restoreProgress } from './restore.ts';

const READY = { type: 'DatabaseReady', status: 'True' };
const ARCHIVING = { type: 'DatabaseReady', status: 'False', reason: 'Archiving', message: 'First backup.' };

const listed = (phase, value = 'mine') => ({ value, phase, message: 'Said.' });

const shop = ({ annotation = 'mine', action = 'restore', request, ...status } = {}) => ({
  metadata: { namespace: 'team', name: 'shop', annotations: { [`delivion.io/${action}`]: annotation } },
  spec: { database: true },
  status: { conditions: [READY], requests: request && { [action]: request }, ...status },
});

const asked = (action) => ({ resource: shop({ action }), request: { action, value: 'mine' } });
const restore = (phase, more) => ({ restore: { phase, request: 'mine', message: 'Said.', ...more } });

test.for([
  ["an earlier request's success doesn't count", { request: listed('Succeeded', 'earlier') }, 'outdated'],
  ['it waits', { request: listed('Pending') }, 'waiting'],
  ['it runs', { request: listed('Running') }, 'waiting'],
  ['it succeeds', { request: listed('Succeeded') }, 'done'],
  ['it fails', { request: listed('Failed') }, 'failed'],
  ['it is refused', { request: listed('Refused') }, 'stopped'],
  ['a later one came before Berth saw it', { annotation: 'theirs', request: listed('Running', 'theirs') }, 'stopped'],
  ['a later one has come, and Berth has seen neither', { annotation: 'theirs' }, 'outdated'],
  [
    'a later one has come, and it is followed to its own end',
    { annotation: 'theirs', request: { ...listed('Failed', 'theirs'), earlier: [listed('Succeeded')] } },
    'done',
  ],
])('following a request: %s', ([, live, state]) => {
  expect(backup.progress(shop({ action: 'backup', ...live }), asked('backup')).state).toBe(state);
});

test.for([
  ['it shows its phase', { request: listed('Running'), database: restore('Saving') }, 'waiting', 'Saving: Said.'],
  [
    'it waits until the database is ready',
    { request: listed('Succeeded'), database: restore('Succeeded'), conditions: [ARCHIVING] },
    'waiting',
    'First backup.',
  ],
  [
    "it doesn't wait for a restore that came after it",
    { request: listed('Succeeded'), database: restore('Checking', { request: 'theirs' }), conditions: [ARCHIVING] },
    'done',
    'Said.',
  ],
  [
    'it lists what was left out',
    { request: listed('Succeeded'), database: restore('Succeeded', { leftOut: ['One.', 'Two.'] }) },
    'done',
    'Said.\n  One.\n  Two.',
  ],
])('following a restore: %s', ([, live, state, message]) => {
  expect(restoreProgress(shop(live), asked('restore'))).toMatchObject({ state, message });
});

test.for([
  [{}, 'stopped', '--replace'],
  [restore('Starting'), 'waiting', 'Said.'],
  [restore('Failed'), 'failed', 'tries again'],
  [restore('Succeeded'), 'done', 'team/shop has the data. Said.'],
])('a ready copy is a success only after a restore: %j', ([database, state, message]) => {
  expect(copyProgress(shop({ database }))).toEqual({ state, message: expect.stringContaining(message) });
});
