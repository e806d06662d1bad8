import { useSyncExternalStore } from 'react';

let hasEnded = false;
let holdsDraft = (): boolean => false;
const listeners = new Set<() => void>();

export const signInPath = (next: string): string => `/sign-in?${new URLSearchParams({ error: 'ended', next })}`;

/** A draft is in memory only, so while there is one the page must stay. */
export function stayWhile(check: () => boolean): void {
  holdsDraft = check;
}

function report(ended: boolean): void {
  hasEnded = ended;
  for (const listener of listeners) listener();
}

export function sessionEnded(): void {
  if (holdsDraft()) report(true);
  else location.assign(signInPath(location.pathname + location.search));
}

export const sessionWorks = (): void => report(false);

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Whether the page waits for its user to sign in again, in another tab. */
export function useHasSessionEnded(): boolean {
  return useSyncExternalStore(
    subscribe,
    () => hasEnded,
    () => false,
  );
}
