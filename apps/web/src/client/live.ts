import type { Query } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { api, client, queryClient, signInIfNeeded } from './api.ts';
import { sessionWorks } from './ended-session.ts';
import { createListPatcher, inputOf, shownLists } from './lists.ts';
import { createRefresher } from './refresh.ts';

interface Backends {
  cluster: { ok: boolean; message?: string };
  history: { ok: boolean; message?: string; dropped: number };
}

export type Connection = { state: 'connecting' } | { state: 'lost'; since: number } | ({ state: 'open' } & Backends);

// The server sends a heartbeat every 5 s.
const SILENCE_MS = 12_000;
const RETRY_MS = 1500;
/** A stream that ends sooner was not ended by a load balancer's time limit. */
const SHORTEST_HEALTHY_MS = 1000;
/** Typing or scrolling changes the lists on screen many times. Until they settle, they are fetched like other queries. */
const LISTS_SETTLE_MS = 500;

/** Keeps the live stream open, and the queries fresh, until the returned function is called. */
function follow(report: (connection: Connection) => void): () => void {
  const refresh = createRefresher(queryClient);
  let closeStream: (() => void) | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let listsTimer: ReturnType<typeof setTimeout> | undefined;
  let lastEventAt = Date.now();
  let lists: Query[] = [];

  function stop(): void {
    clearTimeout(timer);
    closeStream?.();
    closeStream = undefined;
  }

  /** A browser has few connections for each host, so the one stream is opened again for other lists. */
  function followShownLists(): void {
    if (!closeStream || shownLists(queryClient).every((query) => lists.includes(query))) return;
    stop();
    open();
  }

  function resetSilenceTimer(): void {
    clearTimeout(timer);
    timer = setTimeout(onConnectionLost, SILENCE_MS);
  }

  function onConnectionLost(error?: unknown): void {
    stop();
    signInIfNeeded(error);
    report({ state: 'lost', since: lastEventAt });
    // A rejected stream doesn't say why. A query does, and redirects to the sign-in page if the session has ended.
    void queryClient.invalidateQueries(api.session.me.queryFilter());
    timer = setTimeout(open, RETRY_MS * (0.5 + Math.random()));
  }

  function open(): void {
    let lastHealth = '';
    let openedAt = Infinity;
    let isClosed = false;
    // Load balancers end streams, and so does the renewal of a token. It is an outage only if the next one fails.
    const onEnd = (error?: unknown): void => {
      if (isClosed) return;
      if (Date.now() - openedAt < SHORTEST_HEALTHY_MS) return onConnectionLost(error);
      stop();
      signInIfNeeded(error);
      open();
    };
    resetSilenceTimer();
    lists = shownLists(queryClient);
    const patchList = createListPatcher(queryClient, lists);
    const input = { lists: lists.map(inputOf) };
    const subscription = client.live.subscribe(input, {
      onData(event) {
        lastEventAt = Date.now();
        openedAt = Math.min(openedAt, lastEventAt);
        resetSilenceTimer();
        if (event.type === 'list') return patchList(event);
        if (event.type === 'changed') return refresh(event, lists);
        if (JSON.stringify(event) === lastHealth) return;
        lastHealth = JSON.stringify(event);
        sessionWorks();
        report({ state: 'open', cluster: event.cluster, history: event.history });
        refresh({ applications: 'all', history: 'all' }, lists);
        void queryClient.invalidateQueries(
          { predicate: ({ state }) => state.status === 'error' },
          { cancelRefetch: false },
        );
      },
      onConnectionStateChange: ({ error }) => error && onEnd(error),
      onError: onEnd,
      onStopped: onEnd,
      onComplete: onEnd,
    });
    closeStream = () => {
      // Unsubscribing calls onComplete too.
      isClosed = true;
      subscription.unsubscribe();
    };
  }

  const stopWatchingLists = queryClient.getQueryCache().subscribe(() => {
    listsTimer ??= setTimeout(() => {
      listsTimer = undefined;
      followShownLists();
    }, LISTS_SETTLE_MS);
  });
  open();
  return () => {
    stopWatchingLists();
    clearTimeout(listsTimer);
    stop();
  };
}

/** The tab's one stream. It is closed while the tab is hidden, since a browser has few connections for each host. */
export function useLiveConnection(): Connection {
  const [connection, setConnection] = useState<Connection>({ state: 'connecting' });
  useEffect(() => {
    let stop: (() => void) | undefined;
    function restart(): void {
      stop?.();
      setConnection((last) => (last.state === 'lost' ? last : { state: 'connecting' }));
      stop = document.hidden ? undefined : follow(setConnection);
    }
    restart();
    document.addEventListener('visibilitychange', restart);
    return () => {
      document.removeEventListener('visibilitychange', restart);
      stop?.();
    };
  }, []);
  return connection;
}
