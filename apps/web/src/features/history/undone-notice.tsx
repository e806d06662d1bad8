import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, type Ref } from '@/client/api.ts';
import { applicationPath } from '@/client/routes.ts';
import { Button, ButtonLink } from '@/ui/button.tsx';
import { FieldChanges } from '@/ui/field-changes.tsx';
import { Notice } from '@/ui/notice.tsx';
import { Ago } from '@/ui/time.tsx';

/** The newest edit has set back what someone had changed through Berth. */
export function UndoneNotice({ of }: { of: Ref }): ReactNode {
  const undone = useQuery(api.history.undone.queryOptions(of)).data;
  const [dismissedAt, setDismissedAt] = useState<string>();
  const storageKey = `berth.undone.${of.namespace}/${of.name}`;
  if (!undone || undone.at === (dismissedAt ?? localStorage.getItem(storageKey))) return null;

  const { by = 'Someone', authors, changes, at } = undone;
  function dismiss(): void {
    setDismissedAt(at);
    localStorage.setItem(storageKey, at);
  }
  return (
    <Notice
      tone="warn"
      title={`${by} undid a change by ${new Intl.ListFormat('en-GB').format(authors)}`}
      action={
        <>
          <ButtonLink href={applicationPath(of, 'history')}>See the history</ButtonLink>
          <Button onClick={dismiss}>Dismiss</Button>
        </>
      }
    >
      <p className="mb-2">
        These went back <Ago of={at} />. If an older manifest did that, bring it up to date.
      </p>
      <FieldChanges changes={changes} />
    </Notice>
  );
}
