import { setTimeout as sleep } from 'node:timers/promises';
import { type Application, type KeptOutput, names, outputNames, WEB } from '@berth/application';
import { packOutput, unpackOutput } from '@berth/inspect';
import { isKubeError, type KubeClient, keyOf, kinds, pathOf } from '@berth/kube';
import type { Observer, ObserverContext, Reader, Values } from '@berth/plan';
import { readHistory } from '../release/history.ts';
import { readWorkloads } from '../release/rollout.ts';
import { type Excerpt, excerptOf } from './excerpt.ts';
import { knownSecrets } from './secrets.ts';
import { type Wanted, wantedOfProcesses, wantedOfRelease } from './wanted.ts';

/** A rollback deletes the pods, so it waits this long for their output. A slower read goes on in the background. */
const WAIT_MS = 2000;
const READ_MS = 20_000;
/** Many pods that crash in turn cause one read in this time. */
const PAUSE_MS = 5000;
const TRIES = 3;

interface Attempt extends Pick<Wanted, 'run' | 'release'> {
  at: number;
  tries: number;
  isKept?: boolean;
  isForbidden?: boolean;
  /** Until it has been stored. */
  packed?: string;
}

async function readOutput(client: KubeClient, app: Application, wanted: Wanted): Promise<KeptOutput> {
  const { pod: cached, exit, ...about } = wanted;
  // The cache has no pod's variables.
  const pod = await client.get(kinds.pod, cached.metadata);
  if (!pod) throw new Error('The pod is gone.');
  const secrets = await knownSecrets(client, app, pod);
  const read = async (previous: boolean): Promise<Excerpt> => {
    const query = { container: wanted.container, previous: previous || undefined };
    const path = pathOf(kinds.pod, pod.metadata, 'log');
    return excerptOf(await client.stream({ path, query, signal: AbortSignal.timeout(READ_MS) }), secrets);
  };
  const { initContainerStatuses = [], containerStatuses = [] } = pod.status ?? {};
  const now = [...initContainerStatuses, ...containerStatuses].find(({ name }) => name === wanted.container);
  const isPrevious = now?.containerID !== wanted.run && now?.lastState?.terminated?.containerID === wanted.run;
  const ended = exit && (now?.state?.terminated ?? now?.lastState?.terminated);
  // A program that could not be started has no log, and only the runtime knows why.
  const found =
    ended?.reason === 'StartError' && ended.message
      ? await excerptOf([Buffer.from(ended.message)], secrets)
      : await read(isPrevious);
  // After a first crash, kubelet starts the next run at once, and serves its log before the status shows it.
  const excerpt =
    exit && now?.restartCount === 0 && ended?.reason !== 'StartError' ? await read(true).catch(() => found) : found;
  // kubelet answers so, with status 200, when the runtime has just removed the container.
  if (excerpt.start.startsWith('unable to retrieve container logs for')) throw new Error(excerpt.start);
  const keptAt = new Date().toISOString();
  return {
    ...about,
    ...excerpt,
    pod: pod.metadata.name,
    keptAt,
    at: exit?.finishedAt ?? keptAt,
    exitCode: exit?.exitCode,
  };
}

export interface Outputs {
  /** The Secret's. */
  data: Values;
  /** Berth may not read a log that it should keep. */
  isForbidden?: boolean;
}

export class OutputObserver implements Observer<Outputs> {
  /** By the Application's key, and then by the output's name. */
  readonly #attempts = new Map<string, Map<string, Attempt>>();
  /** The Applications with a read that is still to be made. */
  readonly #due = new Set<string>();
  readonly #context: ObserverContext;

  constructor(context: ObserverContext) {
    this.#context = context;
  }

  async observe(app: Application, read: Reader): Promise<Outputs> {
    const secret = read.get(kinds.secret, names(app.name).output);
    const isOwn = secret?.metadata.ownerReferences?.every(({ uid }) => uid === app.uid) ?? true;
    const data = { ...(isOwn && secret?.data) };
    // Anew, since a failure that this reconcile has recorded takes the pods away in the next.
    const { releases, current } = readHistory(app, read);
    const workloads = readWorkloads(read);
    const ofProcesses = wantedOfProcesses([...read.pods('app'), ...read.pods('process')], current, workloads);
    const ofReleases = releases.flatMap((release) => {
      const name = outputNames.release(release.number);
      // The first output of an attempt is the one that its failure is about. That of an earlier attempt is not.
      if ((unpackOutput(data[name])?.keptAt ?? '') < (release.state.since ?? '')) delete data[name];
      return (!data[name] && wantedOfRelease(release, read.pods('release'), workloads)) || [];
    });
    const started = app.suspend ? [] : [...ofReleases, ...ofProcesses].flatMap((each) => this.#start(app, each, data));
    if (started.length > 0) await Promise.race([Promise.all(started), sleep(WAIT_MS, undefined, { ref: false })]);

    for (const [name, attempt] of this.#attempts.get(keyOf(app)) ?? []) {
      if (attempt.packed === secret?.data?.[name]) attempt.packed = undefined;
      if (attempt.packed) data[name] = attempt.packed;
    }
    // Berth may have stopped between a release's failure and the reading of its pods.
    for (const { number, state } of releases) {
      const name = outputNames.release(number);
      if (data[name] || state.phase !== 'RolledBack' || state.returned) continue;
      const crash = unpackOutput(data[outputNames.process(state.process ?? WEB)]);
      if (crash?.release === number) data[name] = packOutput({ ...crash, name, keptAt: state.since ?? '' });
    }
    const processes = [WEB, ...Object.keys({ ...app.processes, ...current?.content.processes })];
    const needed = [
      ...releases.map(({ number }) => outputNames.release(number)),
      ...processes.map(outputNames.process),
    ];
    const attempts = this.#attempts.get(keyOf(app));
    return {
      data: Object.fromEntries(Object.entries(data).filter(([name]) => needed.includes(name))),
      isForbidden: [...ofReleases, ...ofProcesses].some(({ name }) => attempts?.get(name)?.isForbidden),
    };
  }

  /** Reads it, unless that has been done or has just been tried. */
  #start(app: Application, wanted: Wanted, stored: Values): Promise<void>[] {
    const { name, run, release } = wanted;
    const key = keyOf(app);
    const attempts = this.#attempts.get(key) ?? new Map<string, Attempt>();
    this.#attempts.set(key, attempts);
    const last = attempts.get(name);
    const isSame = last?.run === run;
    if (isSame && (last.isKept || last.tries >= TRIES)) return [];
    const kept = unpackOutput(stored[name]);
    // A pod with an earlier crash may outlive the one that crashed last.
    if (kept && (kept.run === run || kept.at > (wanted.exit?.finishedAt ?? kept.at))) return [];
    const isPaused = last && Date.now() - last.at < PAUSE_MS && last.release === release;
    if (isPaused && (isSame || name === outputNames.process(wanted.process))) {
      this.#due.add(key);
      return [];
    }
    const attempt: Attempt = { run, release, at: Date.now(), tries: isSame ? last.tries + 1 : 1, packed: last?.packed };
    attempts.set(name, attempt);
    const reading = readOutput(this.#context.client, app, wanted).then(
      (output) => void Object.assign(attempt, { isKept: true, packed: packOutput(output) }),
      // The problem is reported all the same, without its output.
      (error: unknown) => {
        attempt.isForbidden = isKubeError(error, 403);
        this.#due.add(key);
      },
    );
    return [reading.then(() => (Date.now() - attempt.at >= WAIT_MS ? this.#context.enqueue(key) : undefined))];
  }

  reconciled(app: Application): number | undefined {
    return this.#due.delete(keyOf(app)) ? PAUSE_MS : undefined;
  }

  forget(key: string): void {
    this.#attempts.delete(key);
    this.#due.delete(key);
  }
}
