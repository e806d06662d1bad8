import { expect, test } from 'vitest';
import { containerToShow, hasPrevious, podToShow } from './choose.ts';

const NOW = Date.parse('2026-01-01T12:00:00Z');
const running = { init: false, ready: true, restarts: 0, state: 'Running' };
const waiting = { ...running, ready: false, state: 'PodInitializing' };
const crashed = (at, fields) => ({
  ...running,
  restarts: 2,
  lastExit: { code: 1, at: `2026-01-01T${at}:00Z` },
  ...fields,
});
const looping = crashed('11:59', { ready: false, state: 'CrashLoopBackOff' });
const pod = (containers, fields) => ({ component: 'app', status: 'Running', containers, ...fields });

test.for([
  ['a crash loop', pod([looping]), 1],
  ['a crash loop, in the moment that it runs', pod([crashed('11:59')]), 1],
  ['a crashing sidecar', pod([running, looping]), 1],
  ['an image that is not there', pod([{ ...waiting, state: 'ImagePullBackOff' }]), 1],
  ['a crash of long ago', pod([crashed('08:00')]), 0],
  ['a pod that is stopping', pod([looping], { status: 'Terminating' }), 0],
  ['a failed backup', pod([looping], { component: 'backup', job: 'dump' }), 0],
  ["an earlier release's failed command", pod([looping], { component: 'release', job: 'shop-release-1' }), 0],
  ['a crashing worker', pod([looping], { component: 'process', process: 'worker' }), 1],
])('the logs choose between a healthy pod and %s', ([, other, shown]) => {
  const pods = [pod([running]), other];
  expect(podToShow(pods, NOW)).toBe(pods[shown]);
});

test.for([
  ['an init container that fails', [{ ...looping, init: true }, waiting], 0],
  ['an init container that still runs', [{ ...running, init: true, ready: false }, waiting], 0],
  ['an init container that worked in the end', [crashed('11:59', { init: true, state: 'Completed' }), running], 1],
  ['a healthy sidecar', [{ ...running, init: true }, running], 1],
  ['a second container that fails', [running, looping], 1],
])('the logs choose the container, given %s', ([, containers, shown]) => {
  expect(containerToShow(pod(containers), NOW)).toBe(containers[shown]);
});

test('the logs of a scheduled process open on its newest run', () => {
  const runs = ['01', '03', '02'].map((day) => pod([running], { job: day, createdAt: `2026-01-${day}T02:00:00Z` }));
  expect(podToShow(runs, NOW)).toBe(runs[1]);
});

test('between two crashes, the previous run is the one that has just ended', () => {
  expect([running, looping, { ...looping, ended: true }].map(hasPrevious)).toEqual([false, true, false]);
});
