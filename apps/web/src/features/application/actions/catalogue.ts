import { isRestoring, whyBlocked } from '@berth/application';
import {
  ArrowLeftRight,
  CircleArrowUp,
  CopyPlus,
  DatabaseBackup,
  DatabaseZap,
  FileDown,
  History,
  Pause,
  Play,
  Redo2,
  RefreshCw,
  RotateCw,
  Scaling,
  Trash2,
} from 'lucide-react';
import type { Action } from '@/ui/menu.tsx';
import type { CurrentApplication } from '../context.ts';

export type ActionName =
  | 'scale'
  | 'restart'
  | 'retryRelease'
  | 'refresh'
  | 'backup'
  | 'restore'
  | 'copy'
  | 'switchover'
  | 'updateDatabase'
  | 'startEmpty'
  | 'suspend'
  | 'resume'
  | 'export'
  | 'delete';

export type Offer = Omit<Action, 'run'>;

/** The actions that apply to this Application, each with the reason if it can't be used now. */
export function offeredActions({ app, resource, denials }: CurrentApplication): Partial<Record<ActionName, Offer>> {
  const {
    members = [],
    primary,
    backups,
    archive,
    restore,
    kept,
    updatePending,
    startEmpty,
  } = app.status.database ?? {};
  const { autoscaler, replicas, release, processes = {} } = app.status;
  const hasPods = replicas || Object.values(processes).some((process) => process.replicas);
  const blocked = denials.edit ?? whyBlocked(resource);
  const hasStandby = members.some(({ role, ready }) => role !== 'primary' && ready);
  const runsPostgres = app.database.enable && !app.database.existingSecret;
  const lacksData = archive?.since || backups?.available?.length ? undefined : 'There is no backup yet.';
  const busy = isRestoring(restore) ? 'A restore is running.' : undefined;
  return {
    scale: {
      label: 'Scale',
      icon: Scaling,
      disabledReason: blocked ?? (autoscaler && `The autoscaler ${autoscaler} sets the count.`),
    },
    restart: {
      label: 'Restart',
      icon: RotateCw,
      disabledReason: blocked ?? (hasPods ? undefined : 'It has no pod to restart.'),
    },
    ...((release?.phase === 'Failed' || release?.phase === 'RolledBack') && {
      retryRelease: { label: 'Retry the release', icon: Redo2, disabledReason: blocked },
    }),
    ...(app.externalsecret && { refresh: { label: 'Refresh the secret', icon: RefreshCw, disabledReason: blocked } }),
    ...(runsPostgres && {
      backup: {
        label: 'Back up now',
        icon: DatabaseBackup,
        disabledReason:
          blocked ??
          busy ??
          (backups?.running ? 'A backup is being made.' : primary ? undefined : 'The database has no primary now.'),
      },
      restore: {
        label: 'Restore the database',
        icon: History,
        disabledReason: blocked ?? busy ?? (app.database.restoreFrom || kept?.length ? undefined : lacksData),
      },
      copy: { label: 'Copy the database', icon: CopyPlus, disabledReason: lacksData },
      switchover: {
        label: 'Switch over',
        icon: ArrowLeftRight,
        disabledReason: blocked ?? (hasStandby ? undefined : 'No standby is ready to take over.'),
      },
    }),
    ...(updatePending && {
      updateDatabase: { label: 'Update the members', icon: CircleArrowUp, disabledReason: blocked },
    }),
    ...(startEmpty && {
      startEmpty: { label: 'Start with an empty database', icon: DatabaseZap, disabledReason: blocked },
    }),
    ...(app.suspend
      ? { resume: { label: 'Resume', icon: Play, disabledReason: denials.edit } }
      : { suspend: { label: 'Suspend', icon: Pause, disabledReason: denials.edit } }),
    export: { label: 'Export YAML', icon: FileDown },
    delete: { label: 'Delete', icon: Trash2, danger: true, disabledReason: denials.delete },
  };
}
