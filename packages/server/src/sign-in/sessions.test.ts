import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createLogger } from '@berth/kube';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readConfig } from '../config.ts';
import { Sessions } from './sessions.ts';
import { fileStore } from './sign-out-stores.ts';
import { MOST_SIGN_OUTS, SignOuts } from './sign-outs.ts';
import { fileTokenStore } from './token-stores.ts';

const log = createLogger('silent');

function folder() {
  const made = mkdtempSync(path.join(tmpdir(), 'berth-sessions-'));
  onTestFinished(() => rmSync(made, { recursive: true }));
  return made;
}

const sessionsWith = (secret, dataDir = folder()) =>
  new Sessions(
    readConfig({ BERTH_AUTH: 'kubernetes', BERTH_SESSION_SECRET: secret.repeat(32) }),
    { signOuts: new SignOuts(fileStore(dataDir), log), tokens: fileTokenStore(dataDir) },
    log,
  );

async function signedIn(sessions, tokens, from = new Request('http://berth')) {
  return requestWith(await sessions.begin(from, tokens));
}

function requestWith(headers) {
  const cookies = headers.getSetCookie();
  return new Request('http://berth', { headers: { cookie: cookies.map((each) => each.split(';')[0]).join('; ') } });
}

function later(hours) {
  vi.setSystemTime(Date.now() + hours * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
}

test('a session ends after 12 hours, or sooner with its ID token', async () => {
  const sessions = sessionsWith('a');
  const long = await signedIn(sessions, { token: 'k8s' });
  const short = await signedIn(sessions, { token: 'id', expiresAt: Date.now() + 3_600_000 });
  later(11.9);
  expect([await sessions.isPresented(long), await sessions.isPresented(short)]).toEqual([true, false]);
  later(0.2);
  expect(await sessions.credentialOf(long)).toBeUndefined();
});

test('a new session secret signs everyone out', async () => {
  expect(await sessionsWith('b').credentialOf(await signedIn(sessionsWith('a'), { token: 'k8s' }))).toBeUndefined();
});

test('a token too large for one cookie, as with many groups, makes a session with a small one', async () => {
  const dataDir = folder();
  for (const token of [1500, 1501, 40_000].map((length) => 'x'.repeat(length))) {
    const request = await signedIn(sessionsWith('a', dataDir), { token });
    expect(request.headers.get('cookie').length).toBeLessThan(2500);
    expect(await sessionsWith('a', dataDir).credentialOf(request)).toMatchObject({ token });
  }
});

test("a sign-out ends that browser's cookies and streams, also in another process, and no one else's", async () => {
  const dataDir = folder();
  const [one, other] = [sessionsWith('a', dataDir), sessionsWith('a', dataDir)];
  const [earlier, bystander] = [await signedIn(one, { token: 'k8s' }), await signedIn(one, { token: 'k8s' })];
  const current = await signedIn(one, { token: 'k8s' }, earlier);
  const stream = await other.credentialOf(current);

  expect((await one.end(current)).isRecorded).toBe(true);
  expect(await stream.isSignedOut()).toBe(true);
  const again = await signedIn(other, { token: 'k8s' }, current);
  const presented = await Promise.all([earlier, current, bystander, again].map((each) => other.isPresented(each)));
  expect(presented).toEqual([false, false, true, true]);
});

test('a cookie with no ID, which no sign-out could end, is no session', async () => {
  const [sessions, headers] = [sessionsWith('a'), new Headers()];
  const cookie = await sessions.cookie(new Request('http://berth'), headers, 'session', 3600);
  await Object.assign(cookie, { token: 'k8s', endsAt: Date.now() + 3_600_000 }).save();
  expect(await sessions.isPresented(requestWith(headers))).toBe(false);
});

test('a sign-out that could not be stored says so, holds here, and is stored later', async () => {
  const dataDir = path.join(folder(), 'data');
  const sessions = sessionsWith('a', dataDir);
  const [leaving, staying] = [await signedIn(sessions, { token: 'a' }), await signedIn(sessions, { token: 'b' })];
  expect(await sessions.isPresented(leaving)).toBe(true);
  writeFileSync(dataDir, 'a file in the place of the folder');
  expect((await sessions.end(leaving)).isRecorded).toBe(false);
  expect([await sessions.isPresented(leaving), await sessions.isPresented(staying)]).toEqual([false, true]);

  rmSync(dataDir);
  mkdirSync(dataDir);
  await sessions.end(staying);
  expect(await sessionsWith('a', dataDir).isPresented(leaving)).toBe(false);
});

test('more sign-outs than the list holds bring no session back', async () => {
  const dataDir = folder();
  const start = Date.now() + 3_600_000;
  const sessions = Object.fromEntries(
    Array.from({ length: MOST_SIGN_OUTS }, (_, index) => [`s${index}`, start + index]),
  );
  await fileStore(dataDir).update(() => JSON.stringify({ sessions, allUntil: 0 }));
  await new SignOuts(fileStore(dataDir), log).add('newest', start + MOST_SIGN_OUTS);
  const restarted = new SignOuts(fileStore(dataDir), log);
  expect([await restarted.has('s0', start), await restarted.has('begun later', start + 1)]).toEqual([true, false]);
});
