import { RELEASE, WEB } from '@berth/application';
import type { Outputs } from '@/client/api.ts';

export type Pod = Outputs['application']['pods'][number];
export type Container = Pod['containers'][number];

/** A container without a probe counts as ready between two crashes. */
const CRASH_MATTERS_MS = 10 * 60_000;
const STARTING = /^(Running|Waiting|ContainerCreating|PodInitializing|Completed)$/;

function isFailing({ init, ready, restarts, state, lastExit }: Container, now: number): boolean {
  if (!STARTING.test(state)) return true;
  if (!lastExit || (init && state === 'Completed')) return false;
  return ready ? lastExit.code !== 0 && now - Date.parse(lastExit.at ?? '') < CRASH_MATTERS_MS : restarts > 0;
}

/** The container that fails, or else the one that the pod waits for, or else the first of the app's own. */
export function containerToShow({ containers }: Pod, now = Date.now()): Container | undefined {
  const main = containers.find(({ init }) => !init);
  const awaited = containers.findLast(
    ({ init, state }) => init && state === 'Running' && main?.state === 'PodInitializing',
  );
  return containers.find((container) => isFailing(container, now)) ?? awaited ?? main;
}

export const newest = (pods: Pod[]): Pod | undefined =>
  pods.toSorted((a, b) => b.createdAt.localeCompare(a.createdAt))[0];

/** As `berth logs --process` names it. Berth's own pods are in brackets, which no process's name has. */
export function processOf({ component, process }: Pod): string {
  return process ?? { app: WEB, release: RELEASE }[component] ?? `(${component})`;
}

/** A pod that fails, or else the first, or else the newest run. A failed Job's pod stays for long, and a stopping pod's exit is no failure. */
export function podToShow(pods: Pod[], now = Date.now()): Pod | undefined {
  const serving = pods.filter(({ job, status }) => !job && status !== 'Terminating');
  const failing = serving.find(({ containers }) => containers.some((container) => isFailing(container, now)));
  return failing ?? serving[0] ?? newest(pods);
}

/** Between two crashes the last run is still the current one, and kubelet has removed the one before it. */
export const hasPrevious = ({ restarts, ended }: Container): boolean => restarts > 0 && !ended;
