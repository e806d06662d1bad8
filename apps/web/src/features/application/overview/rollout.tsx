import { whyBlocked } from '@berth/application';
import { Progress } from 'radix-ui';
import type { ReactNode } from 'react';
import { plural, readyOf } from '@/ui/format.ts';
import { useCurrentApplication } from '../context.ts';

export function Rollout(): ReactNode {
  const { app, resource } = useCurrentApplication();
  const { autoscaler, deployment } = app.status;
  const { replicas = 0, updatedReplicas = 0, readyReplicas = 0 } = deployment ?? {};
  const isBlocked = whyBlocked(resource) !== undefined;
  const wanted = autoscaler || isBlocked ? replicas : app.replicas;
  const old = replicas - updatedReplicas;
  // A Deployment doesn't say which of its ready pods are new, so the old ones are taken to be ready.
  const done = Math.min(wanted, Math.max(0, readyReplicas - old));
  return (
    <div className="space-y-2 border-b px-4 py-3">
      <p className="flex flex-wrap justify-between gap-x-4">
        <span className="font-medium tabular-nums">
          {wanted === 0 ? (isBlocked ? 'None running' : 'Scaled to zero') : readyOf(readyReplicas, wanted)}
        </span>
        {wanted > 0 && (
          <span className="text-muted">
            {old > 0
              ? `Rolling out: ${updatedReplicas} new, ${plural(old, 'old pod')} to go`
              : `${updatedReplicas} up to date`}
          </span>
        )}
      </p>
      <Progress.Root
        aria-label="Rollout"
        value={done}
        max={Math.max(1, wanted)}
        className="h-1.5 overflow-clip rounded-full bg-line"
      >
        <Progress.Indicator
          className={`h-full rounded-full transition-[width] duration-500 ${done === wanted && old === 0 ? 'bg-good' : 'bg-accent'}`}
          style={{ width: `${(100 * done) / Math.max(1, wanted)}%` }}
        />
      </Progress.Root>
      {autoscaler && (
        <p className="text-muted">
          The autoscaler {autoscaler} sets the number of pods, so the Application's own count is not applied.
        </p>
      )}
    </div>
  );
}
