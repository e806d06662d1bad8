import { useQuery } from '@tanstack/react-query';
import { api, client } from '@/client/api.ts';
import type { Line } from './follow.ts';
import { hasGap, type Matches, matchesOf } from './matches.ts';
import type { LogSource } from './use-log.ts';

const TYPING_MS = 300;
const SEARCH_AGAIN_MS = 10_000;

/** The lines of the whole log that have this text: those that the server found, and then those that came since. */
export function useSearch(source: LogSource, restarts: number, text: string, followed: Line[]): Matches {
  const { data, error } = useQuery({
    queryKey: [...api.application.searchLog.queryKey({ ...source, text }), restarts],
    queryFn: async ({ signal }) => {
      // The next key press aborts this one before it is sent.
      await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
      signal.throwIfAborted();
      return client.application.searchLog.query({ ...source, text }, { signal });
    },
    enabled: text !== '',
    gcTime: 0,
    refetchInterval: ({ state }) => hasGap(state.data, followed) && SEARCH_AGAIN_MS,
  });
  return matchesOf(text, followed, data ?? error ?? undefined);
}
