import { applicationSchema, describeWindows, parseRestoreRequest, parseTime, restoreRequest } from '@berth/application';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { refusalOf } from './command.ts';
import { newCopy, refreshCopy } from './copy.ts';
import { discard } from './discard.ts';
import { restore, restoreConsequences, undoTarget } from './restore.ts';

const whyNotRestorable = (live, value) => refusalOf(restore, live, { value })?.message;
const whyNotDiscardable = (live, value) => refusalOf(discard, live, { value })?.message;

const seconds = Date.parse('2026-01-02T03:00:00Z') / 1000;

test.for([
  '2026-01-02T03:00:00Z',
  ' 2026-01-02t03:00z\n',
  '2026-01-02 04:00:00+01',
  '2026-01-01 21:30:00-0530',
  '2026-01-02 03:00:00.000 UTC',
])('%j is read as people type or paste it', (text) => {
  expect(parseRestoreRequest(`${text}#ticket 7`)).toEqual({ kind: 'time', seconds });
});

test.for([
  ['2026-01-02T03:00:00', 'has no zone'],
  ['2026-02-30T03:00:00Z', 'no such date'],
  ['2026-01-02T24:00:00Z', 'no such date'],
  ['01/02/2026', 'Give a time such as'],
  [`latest#${'x'.repeat(400)}`, 'longer than 400'],
])('%s is refused with its cause', ([text, cause]) => {
  expect(parseRestoreRequest(text)).toMatchObject({ kind: 'invalid', message: expect.stringContaining(cause) });
});

const archive = { url: 's3://bucket/a', credentialsSecretRef: { name: 's3' }, retention: '7d' };
const template = { spec: { containers: [{ name: 'web', image: 'shop:1' }] } };
const windows = [{ from: '2026-01-01T00:00:00Z', to: '2026-01-01T12:00:00Z' }, { from: '2026-01-02T00:00:00Z' }];
const shop = {
  metadata: { namespace: 'prod', name: 'shop' },
  spec: {
    template,
    externalsecret: 'https://secrets.example/shop',
    processes: { mailer: { command: ['mail'] } },
    database: { spec: { archive, clustersize: 3, disksize: '5Gi' } },
  },
  status: { database: { archive: { since: windows[0].from, windows }, backups: { available: ['20260101T000000Z'] } } },
};

test('a time keeps its microseconds on its way into a copy', async () => {
  const property = fc.property(fc.nat(86_399), fc.nat(999_999), (second, micros) => {
    const at = new Date(Date.parse(windows[1].from) + second * 1000)
      .toISOString()
      .replace('000Z', `${micros}`.padStart(6, '0') + 'Z');
    const { time } = newCopy(shop, { namespace: 'prod', name: 'copy', at }).spec.database.spec.restoreFrom;
    expect(parseTime(time)).toEqual(parseTime(at));
  });
  await fc.assert(property, { seed: 15 });
});

test('a time in a gap is refused with the windows that there are', () => {
  expect(whyNotRestorable(shop, '2026-01-01T11:00:00Z')).toBeUndefined();
  expect(whyNotRestorable(shop, '2026-01-01T13:00:00Z')).toMatch(/12:00:00Z, 2026-01-02T00:00:00Z to now\.$/);
});

test("a copy has the source's data, but no archive, and nothing that runs", () => {
  const copy = JSON.parse(
    JSON.stringify(newCopy(shop, { namespace: 'staging', name: 'shop', at: 'latest', secret: 'reader' })),
  );
  const source = { url: archive.url, credentialsSecretRef: { name: 'reader' } };
  const restoreFrom = { namespace: 'prod', application: 'shop', time: 'latest', archive: source };
  expect(copy.spec).toEqual({ replicas: 0, template, database: { spec: { disksize: '5Gi', restoreFrom } } });
  expect(applicationSchema.safeParse(copy).error).toBeUndefined();

  const refreshed = refreshCopy.write(copy, {
    source: shop,
    namespace: 'staging',
    name: 'shop',
    at: '2026-01-02T03:00:00Z',
  });
  expect(refreshed.spec.database.spec.restoreFrom).toEqual({ ...restoreFrom, time: '2026-01-02T03:00:00Z' });
  expect(refreshed.request).toEqual({ action: 'restore', value: expect.stringMatching(/^source#/) });
});

test("a copy has the source's cloud identity only if it reads the archive with that", () => {
  const pod = { priorityClassName: 'high', serviceAccountAnnotations: { 'eks.amazonaws.com/role-arn': 'archiver' } };
  function podOf(own, request) {
    const source = { ...shop, spec: { ...shop.spec, database: { spec: { archive: own, pod } } } };
    return newCopy(source, { namespace: 'prod', name: 'copy', at: 'latest', ...request }).spec.database.spec.pod;
  }
  const [keyless, placement] = [{ url: archive.url }, { priorityClassName: 'high' }];
  expect([podOf(keyless), podOf(keyless, { namespace: 'staging' })]).toEqual([pod, pod]);
  expect([
    podOf({ ...keyless, credentialsSecretRef: { name: 's3' } }),
    podOf(keyless, { namespace: 'staging', secret: 'reader' }),
    podOf(keyless, { at: shop.status.database.backups.available[0] }),
  ]).toEqual([placement, placement, placement]);
});

test.for([
  [{ namespace: 'prod', name: 'shop', at: 'latest' }, 'another name or namespace'],
  [{ namespace: 'staging', name: 'shop', at: '20260101T000000Z' }, 'only within its namespace'],
  [{ namespace: 'prod', name: 'copy', at: '20250101T000000Z' }, 'no such dump'],
  [{ namespace: 'prod', name: 'copy', at: '2025-01-01T00:00:00Z' }, "doesn't hold that time"],
])('the copy %j is refused', ([request, cause]) => {
  expect(() => newCopy(shop, request)).toThrow(cause);
});

test("a request's options are read back as they were written", () => {
  const options = { holds: true, skipsUndo: true, replaces: true, bytes: 12, image: 'registry.example:5000/pg:18' };
  expect(parseRestoreRequest(restoreRequest('import', options))).toEqual({ kind: 'import', ...options });
});

test('a request that the operator would pass over is refused', () => {
  expect(whyNotRestorable(shop, 'import')).toContain('has not started');
  const filling = { ...shop, status: { database: { restore: { phase: 'Restoring' } } } };
  expect(whyNotRestorable(filling, 'cancel')).toContain('first fill');
});

test.for([
  ['latest', /keeps running.* Hold it\. .*can be undone\. Unlogged/],
  ['20260101T000000Z#1 hold no-undo', /is stopped.*can't be undone\.$/],
])('the consequences of %s are stated', ([value, text]) => {
  expect(restoreConsequences(shop, value, 'Hold it.').join(' ')).toMatch(text);
});

test('kept data can be brought back or discarded, but not discarded while it is read', () => {
  const [newer, older] = ['before-20260102T030000Z-ab12', 'before-20260101T030000Z-cd34'];
  const having = (last) => ({
    ...shop,
    status: { database: { restore: last, kept: [{ name: newer }, { name: older }] } },
  });
  const last = [{ phase: 'Succeeded', undo: older }, { phase: 'Succeeded' }, { phase: 'Failed' }];
  expect([...last.map(having), shop].map(undoTarget)).toEqual([older, undefined, newer, undefined]);
  const undoing = having({ phase: 'Saving', request: `${newer}#1` });
  expect(whyNotDiscardable(undoing, older)).toBeUndefined();
  expect(whyNotDiscardable(undoing, newer)).toContain('is reading');
  expect(whyNotDiscardable(shop, newer)).toContain('It has 20260101T000000Z.');
});

test('of many windows, those around a time are named, and the others counted', () => {
  const windows = [1, 3, 5, 7, 9].map((day) => ({ from: `2026-01-0${day}`, to: `2026-01-0${day}` }));
  const days = (ms) => describeWindows({ windows, since: '2026-01-01' }, ms).replaceAll(/2026-01-0| to \S+(?=,)/g, '');
  expect([days(undefined), days(Date.parse('2026-01-04')), days(0)]).toEqual(
    ['5, 7, 9', '1, 3, 5', '1, 3, 5'].map((shown) => `${shown}, and 2 more since 1`),
  );
});

test('while suspended, a restore can be cancelled, and none asked for', () => {
  const database = { ...shop.status.database, restore: { phase: 'Restoring', request: 'import#1' } };
  const suspended = { ...shop, spec: { ...shop.spec, suspend: true }, status: { database } };
  expect(whyNotRestorable(suspended, 'cancel')).toBeUndefined();
  expect(whyNotRestorable(suspended, 'latest')).toContain('suspended');
});
