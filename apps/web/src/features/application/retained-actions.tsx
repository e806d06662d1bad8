import { ArchiveRestore, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDenials } from '@/client/rights.ts';
import { applicationPath } from '@/client/routes.ts';
import { Button, ButtonLink } from '@/ui/button.tsx';

interface Props {
  row: {
    namespace: string;
    name: string;
    applicationExists: boolean;
    purgeDenial?: string | null;
    isTerminating?: boolean;
  };
  of: 'dependencies' | 'volumes';
  onPurge: () => void;
}

/** For what an Application gets back by naming it again. */
export function RetainedActions({ row, of, onPurge }: Props): ReactNode {
  const { namespace, name, applicationExists, purgeDenial, isTerminating } = row;
  const denials = useDenials({ namespace, name });
  const going = isTerminating ? 'It is being deleted.' : undefined;
  return (
    <span className="flex flex-wrap justify-end gap-2">
      <ButtonLink
        href={applicationExists ? applicationPath(row, 'history') : `/retained/${namespace}/${name}?of=${of}`}
        icon={ArchiveRestore}
        disabledReason={going ?? denials.read ?? (applicationExists ? denials.edit : denials.create)}
      >
        {applicationExists ? 'Roll back' : 'Bring back'}
      </ButtonLink>
      <Button icon={Trash2} disabledReason={going ?? purgeDenial ?? undefined} onClick={onPurge}>
        Purge
      </Button>
    </span>
  );
}
