import { useParams, usePathname, useRouter } from 'next/navigation';
import { useMemo } from 'react';
import type { Ref } from './api.ts';

export type Tab = 'releases' | 'config' | 'volumes' | 'logs' | 'events' | 'resources' | 'database' | 'history' | 'edit';

export function applicationPath({ namespace, name }: Ref, tab?: Tab, query?: Record<string, string>): string {
  const path = ['', 'applications', namespace, name, ...(tab ? [tab] : [])].map(encodeURIComponent).join('/');
  return query ? `${path}?${new URLSearchParams(query)}` : path;
}

/** The Application that the address names. */
export function useRouteRef(): Ref {
  const { namespace, name } = useParams<{ namespace: string; name: string }>();
  return useMemo(() => ({ namespace, name }), [namespace, name]);
}

/** A redirect for when a request finishes. It does nothing if the user has gone to another page in the meantime. */
export function useRedirectIfStillHere(): (target: string) => void {
  const router = useRouter();
  const here = usePathname();
  return (target) => {
    if (location.pathname === here) router.push(target);
  };
}
