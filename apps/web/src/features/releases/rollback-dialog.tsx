import { rollback } from '@berth/commands';
import { useQuery } from '@tanstack/react-query';
import { Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, client } from '@/client/api.ts';
import { Button } from '@/ui/button.tsx';
import { Confirm } from '@/ui/confirm.tsx';
import { Notice } from '@/ui/notice.tsx';
import { whyNot } from '../application/actions/why-not.ts';
import { useCurrentApplication } from '../application/context.ts';
import { DryRunReview } from '../editor/dry-run-review.tsx';
import { ManagedWarning } from '../editor/managed-warning.tsx';
import type { Release } from './steps.ts';

export function RollbackDialog({ release, onClose }: { release: Release; onClose: () => void }): ReactNode {
  const { ref, managedBy } = useCurrentApplication();
  const input = { ...ref, release: release.number };
  const review = useQuery({
    queryKey: [['release', 'rollbackReview'], { input }],
    queryFn: () => client.release.rollback.mutate({ ...input, dryRun: true }),
    gcTime: 0,
  });
  const { uid, generation } = review.data ?? {};
  return (
    <Confirm
      wide
      title={`Roll back to release ${release.number}?`}
      description="Its containers, processes, health check and release command go back into the spec exactly, as a new release, and its variables into the configuration. The rest stays, such as the database's settings and the replica counts."
      verb="Roll back"
      done={`Rolling back to release ${release.number}`}
      disabledReason={review.error?.message ?? (review.data ? undefined : 'Wait for the review.')}
      run={() => client.release.rollback.mutate({ ...input, uid, generation })}
      onClose={onClose}
    >
      {release.phase !== 'Succeeded' && (
        <Notice tone="warn" title={`Release ${release.number} has not succeeded`}>
          {release.message ?? 'It was cancelled, or a newer release came before it ended.'}
        </Notice>
      )}
      <Notice tone="warn" title="A migration is not undone">
        The data stays as later releases left it, so release {release.number} must be able to work with that.
        {release.command && ' Its release command runs again.'}
      </Notice>
      <ManagedWarning by={managedBy} />
      <DryRunReview query={review} />
    </Confirm>
  );
}

/** To the release that a rollback goes to by default. */
export function RollBackButton(): ReactNode {
  const shown = useCurrentApplication();
  const target = useQuery(api.release.list.queryOptions(shown.ref)).data?.find(
    ({ isRollbackTarget }) => isRollbackTarget,
  );
  const [chosen, setChosen] = useState<Release>();
  return (
    <>
      <Button
        icon={Undo2}
        disabledReason={whyNot(shown, rollback) ?? (target ? undefined : 'No other release has succeeded.')}
        onClick={() => setChosen(target)}
      >
        Roll back
      </Button>
      {chosen && <RollbackDialog release={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}
