'use client';

import { useQuery } from '@tanstack/react-query';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { api, errorData } from '@/client/api.ts';
import { useRouteRef } from '@/client/routes.ts';
import { Notice } from '@/ui/notice.tsx';
import { PageHeader } from '@/ui/page.tsx';
import { Loaded, Skeleton } from '@/ui/states.tsx';
import { BLANK_SPEC, maskedPaths } from '../editor/draft/draft.ts';
import { EditSession } from '../editor/session.tsx';
import { cleanManifest } from '../manifest/clean.ts';
import { withDatabaseBack } from './bring-back.ts';

/** The editor, on the Application that gets a retained database back: the live one, or else its last spec. */
export function BringBackPage(): ReactNode {
  const ref = useRouteRef();
  const live = useQuery(api.application.edit.queryOptions(ref, { gcTime: 0 }));
  const last = useQuery(api.database.lastSpec.queryOptions(ref, { gcTime: 0 }));
  const [attempt, setAttempt] = useState(0);
  const isDeleted = errorData(live.error)?.code === 'NOT_FOUND';
  const base = isDeleted ? undefined : live.data;
  const origin = base?.resource ?? { metadata: ref, spec: last.data?.spec ?? BLANK_SPEC };
  const isForDatabase = !useSearchParams().has('of');
  const manifest = isForDatabase ? withDatabaseBack(cleanManifest(origin), last.data?.database) : cleanManifest(origin);
  const hidden = maskedPaths(manifest);
  return (
    <>
      <PageHeader
        title={`Bring back ${ref.name}`}
        breadcrumbs={[{ label: 'Retained data', href: '/retained' }]}
        description="The data comes back under this name and namespace only."
      />
      {!live.isFetched || !last.isFetched ? (
        <Skeleton className="h-144" />
      ) : !base && !isDeleted ? (
        <Loaded query={live} height="h-144">
          {() => null}
        </Loaded>
      ) : (
        <>
          {!base && !last.data?.spec && (
            <Notice tone="warn" title="Its last spec is not known, so the form is empty">
              {last.error?.message ?? 'The history has no revision of it.'}
            </Notice>
          )}
          {hidden.length > 0 && (
            <Notice tone="warn" title="The history keeps no secrets, so type these again">
              {hidden.join(', ')}
            </Notice>
          )}
          <EditSession
            key={attempt}
            base={base}
            pristine={manifest}
            cancelPath="/retained"
            onRestart={() => void live.refetch().then(() => setAttempt(attempt + 1))}
          />
        </>
      )}
    </>
  );
}
