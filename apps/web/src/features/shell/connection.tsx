import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/client/api.ts';
import { signInPath, useHasSessionEnded } from '@/client/ended-session.ts';
import type { Connection } from '@/client/live.ts';
import { buttonClass } from '@/ui/button.tsx';
import { plural } from '@/ui/format.ts';
import { Notice } from '@/ui/notice.tsx';
import { Badge } from '@/ui/status.tsx';
import { Ago } from '@/ui/time.tsx';

export function ConnectionBadge({ connection }: { connection: Connection }): ReactNode {
  const cluster = useQuery(api.session.me.queryOptions()).data?.cluster;
  const isLive = connection.state === 'open' && connection.cluster.ok;
  return (
    <output aria-label="Connection" className="mr-1 flex items-center gap-2 text-xs text-muted">
      <span className="max-w-40 truncate max-xl:hidden">{cluster}</span>
      {connection.state === 'connecting' ? (
        <Badge tone="neutral">Connecting</Badge>
      ) : (
        <Badge tone={isLive ? 'good' : 'bad'}>{isLive ? 'Live' : 'Not live'}</Badge>
      )}
    </output>
  );
}

/** It stays in view, since the form below it is long. */
function SessionEnded(): ReactNode {
  return (
    <div className="sticky top-2 z-20 rounded-lg bg-surface shadow-lg shadow-black/8 md:top-16">
      <Notice
        tone="warn"
        title="Your session has ended"
        action={
          <a href={signInPath('/')} target="_blank" rel="noreferrer" className={buttonClass('primary')}>
            Sign in again
          </a>
        }
      >
        Your draft is kept in this tab. Sign in in a new one, and come back here to save it.
      </Notice>
    </div>
  );
}

export function ConnectionNotices({ connection }: { connection: Connection }): ReactNode {
  if (useHasSessionEnded()) return <SessionEnded />;
  if (connection.state === 'connecting') return null;
  if (connection.state === 'lost') {
    return (
      <Notice tone="bad" title="The connection to Berth is lost">
        This page shows how things stood <Ago of={connection.since} />. It reconnects by itself.
      </Notice>
    );
  }
  const { cluster, history } = connection;
  const dropped = history.dropped > 0 && `${plural(history.dropped, 'record')} could not be kept since Berth started.`;
  return (
    <>
      {!cluster.ok && (
        <Notice tone="bad" title="Berth can't reach the cluster">
          What you see may be out of date. It reconnects by itself.
          <p className="text-muted">{cluster.message}</p>
        </Notice>
      )}
      {cluster.ok && cluster.message && (
        <Notice tone="warn" title="Not every namespace is served">
          {cluster.message} A namespace may have been deleted, or Berth's Role in it. The others are served.
        </Notice>
      )}
      {!history.ok && (
        <Notice tone="warn" title="The history store is failing">
          Applications are still reconciled, but the history may be incomplete. {dropped}
          <p className="text-muted">{history.message}</p>
        </Notice>
      )}
      {history.ok && dropped && <Notice title="The history has a gap">{dropped}</Notice>}
    </>
  );
}
