import { type Application, maskLiterals, type Release } from '@berth/application';
import { readSessions } from '@berth/inspect';
import { keyOf, type Pod } from '@berth/kube';
import { type ObserverContext, podProblem, type Reader } from '@berth/plan';
import type { CommandRun } from './command.ts';
import { podsOf, type Workloads } from './rollout.ts';

/** Neither an event nor a lock triggers a reconcile. Most pods and commands are through before the first look. */
export const LOOK_EVERY_MS = 5000;
const LONGEST = 400;

const isOld = ({ metadata }: Pod, now: number): boolean =>
  now - Date.parse(metadata.creationTimestamp ?? '') >= LOOK_EVERY_MS;

export const isStarting = (pod: Pod): boolean => pod.status?.phase === 'Pending' && !!pod.spec?.nodeName;

async function whyNotStarted(pod: Pod, read: Reader): Promise<string | undefined> {
  const init = pod.status?.initContainerStatuses?.find(({ state, ready }) => state?.running && !ready);
  if (init) return `Its pod waits for the init container ${init.name}.`;
  const warning = await read.lastWarning(pod);
  return warning && `Its pod can't start: ${maskLiterals(warning).slice(0, LONGEST).replace(/\.?$/, '.')}`;
}

interface Probe {
  pod: string;
  at: number;
  /** Absent until the database has answered. */
  answer?: { lock?: string };
}

/** Finds out what a release's command or pods wait for, where their status doesn't say. */
export class HoldUps {
  readonly #probes = new Map<string, Probe>();
  readonly #context: ObserverContext;

  constructor(context: ObserverContext) {
    this.#context = context;
  }

  /** It has no entry where nothing new is known. */
  async find(
    app: Application,
    read: Reader,
    { releases, runs, workloads }: { releases: Release[]; runs: Map<number, CommandRun>; workloads: Workloads },
  ): Promise<Map<number, string | undefined>> {
    const found = new Map<number, string | undefined>();
    if (!releases.some(({ state }) => state.phase === 'Running')) this.forget(keyOf(app));
    for (const release of releases) {
      const { number, state } = release;
      const run = state.phase === 'Running' ? runs.get(number) : undefined;
      const pods = run?.pod ? [run.pod] : state.phase === 'RollingOut' ? podsOf(release, workloads) : [];
      const stuck = pods.find((pod) => isStarting(pod) && isOld(pod, read.now) && !podProblem([pod]));
      if (run?.hasEnded) continue;
      if (run?.blocked) found.set(number, run.blocked.message);
      else if (stuck) found.set(number, await whyNotStarted(stuck, read));
      else if (!run?.isRunning || !run.pod) found.set(number, undefined);
      else {
        const answer = isOld(run.pod, read.now) ? this.#lockOf(app, read, run.pod) : {};
        if (answer) found.set(number, answer.lock);
      }
    }
    return found;
  }

  /** The last answer. The next is fetched in the background, since a member may be slow. */
  #lockOf(app: Application, read: Reader, pod: Pod): Probe['answer'] {
    const [key, members] = [keyOf(app), read.pods('database')];
    const primary = members.find(({ metadata }) => metadata.labels?.role === 'primary');
    if (!primary) return {};
    const known = this.#probes.get(key);
    const probe = known?.pod === pod.metadata.name ? known : { pod: pod.metadata.name, at: 0 };
    this.#probes.set(key, probe);
    if (read.now - probe.at < LOOK_EVERY_MS) return probe.answer;
    probe.at = read.now;
    const others = [...read.pods('app'), ...read.pods('process'), ...read.pods('run')];
    readSessions(this.#context.client, app, primary.metadata.name).then(
      (sessions) => {
        const [blocker] = sessions.find(({ client }) => client && client === pod.status?.podIP)?.blockedBy ?? [];
        const session = sessions.find(({ pid }) => pid === blocker);
        const holder = others.find(({ status }) => session?.client && status?.podIP === session.client);
        const who = `${blocker ? `session ${blocker}` : 'a prepared transaction'}${holder ? `, of the pod ${holder.metadata.name},` : ''}`;
        const lock =
          blocker === undefined ? undefined : `It was last seen waiting in Postgres, for a lock that ${who} holds.`;
        // The command's session is gone a moment before its pod's status says so.
        if (lock || sessions.some(({ client }) => client === pod.status?.podIP) || !probe.answer)
          probe.answer = { lock };
        this.#context.enqueue(key);
      },
      // The release goes on without that detail.
      () => undefined,
    );
    return probe.answer;
  }

  forget(key: string): void {
    this.#probes.delete(key);
  }
}
