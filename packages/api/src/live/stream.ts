import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { User } from '../access/user.ts';
import { assertNotExpired } from '../access/users.ts';
import type { Backend } from '../context.ts';
import { explain, signedOut } from '../errors.ts';
import { type ListPage, type ListQuery, listQuery } from '../list/list.ts';
import type { Credential } from '../services.ts';
import { type ListEvent, listChanges } from './list-changes.ts';
import { BATCH_DELAY_MS } from './pace.ts';
import { type Changed, PendingChanges } from './pending.ts';

export interface HealthEvent {
  type: 'health';
  cluster: { ok: boolean; message?: string };
  history: { ok: boolean; message?: string; dropped: number };
}

/** Names only: the client refetches what it shows, through procedures that check its rights. */
export interface ChangedEvent {
  type: 'changed';
  applications: Changed;
  history: Changed;
}

export type LiveEvent = HealthEvent | ChangedEvent | ListEvent;

const MOST_LISTS = 5;

/** `lists` are the pages of `application.list` whose changes the stream should carry. */
export const liveInput = z.object({ lists: z.array(listQuery).max(MOST_LISTS).default([]) }).prefault({});

type Subscriber = Pick<Backend, 'operator' | 'history' | 'pages' | 'pace'> & { user: User; credential: Credential };

const HEARTBEAT_MS = 5000;
const HEALTH_CHECK_MS = 250;

function healthOf({ operator, history }: Subscriber): HealthEvent {
  const { ok, message, dropped } = history.health;
  return { type: 'health', cluster: operator.health, history: { ok, message, dropped } };
}

/** The stream ends with the session. While the cluster is unreachable it stays open, to report that. */
function unlessSignedOut(error: unknown): undefined {
  if (explain(error)?.code === 'UNAUTHORIZED') throw signedOut();
  return undefined;
}

/** It does work only when the subscriber pulls the next event, so a slow subscriber blocks no one. */
export async function* liveEvents(
  subscriber: Subscriber,
  signal: AbortSignal | undefined,
  lists: ListQuery[] = [],
): AsyncGenerator<LiveEvent> {
  const { operator, history, pages, pace, user, credential } = subscriber;
  const pending = { applications: new PendingChanges(), history: new PendingChanges() };
  let onWake: (() => void) | undefined;
  // Every change calls this for every stream, and resolving a promise again is slow in Node.
  const wake = (): void => {
    onWake?.();
    onWake = undefined;
  };
  const onHistory = (changed: Changed): void => {
    pending.history.add(changed);
    wake();
  };
  const unsubscribe = operator.subscribe((key) => {
    pending.applications.add([key]);
    wake();
  });
  history.setMaxListeners(0).on('change', onHistory);
  const ticker = setInterval(wake, HEALTH_CHECK_MS);
  const held = new DisposableStack();
  held.defer(pace.join());
  held.defer(unsubscribe);
  held.defer(() => {
    clearInterval(ticker);
    history.off('change', onHistory);
    wake();
  });
  const release = (): void => held.dispose();
  // A generator that is suspended at a yield when its subscriber disconnects never reaches its `finally`.
  signal?.addEventListener('abort', release);

  const takeChanges = async (): Promise<ChangedEvent> => {
    await user.authenticate();
    return {
      type: 'changed',
      applications: await pending.applications.take(user),
      history: await pending.history.take(user),
    };
  };

  let sentPages: ListPage[] = [];
  const takeListChanges = async (): Promise<ListEvent[]> => {
    const before = sentPages;
    sentPages = await Promise.all(lists.map((query) => pages.read(user, query)));
    return sentPages.flatMap((page, index) => listChanges(index, before[index], page) ?? []);
  };

  let sent = { health: '', at: 0 };
  /** The health, if it has changed or a heartbeat is due within the given time. */
  const takeHealth = async (withinMs: number): Promise<HealthEvent[]> => {
    const health = healthOf(subscriber);
    const state = JSON.stringify([health.cluster, health.history.message]);
    if (state === sent.health && Date.now() + withinMs + HEALTH_CHECK_MS < sent.at + HEARTBEAT_MS) return [];
    if (await credential.isSignedOut?.()) throw signedOut();
    sent = { health: state, at: Date.now() };
    return [health];
  };

  try {
    while (!signal?.aborted) {
      assertNotExpired(credential);
      const heartbeat = await takeHealth(0);
      yield* heartbeat;
      const changes = await takeChanges().catch(unlessSignedOut);
      const hasChanges = changes && changes.applications.length + changes.history.length > 0;
      if (hasChanges) yield changes;
      // A change of the user's rights shows at a heartbeat.
      if (hasChanges || heartbeat.length > 0) yield* (await takeListChanges().catch(unlessSignedOut)) ?? [];

      if (!changes || hasChanges) {
        const pauseMs = pace.pauseMs(!changes || changes.applications === 'all');
        yield* await takeHealth(pauseMs);
        await sleep(pauseMs);
      }
      if (pending.applications.size + pending.history.size === 0 && !signal?.aborted) {
        await new Promise<void>((resolve) => (onWake = resolve));
        await sleep(BATCH_DELAY_MS);
      }
    }
  } finally {
    release();
  }
}
