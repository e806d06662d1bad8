import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { client } from '@/client/api.ts';
import { Button } from '@/ui/button.tsx';
import { Confirm } from '@/ui/confirm.tsx';
import { whyNoAction } from '../application/actions/why-not.ts';
import { useCurrentApplication } from '../application/context.ts';

export function DiscardButton({ name, what }: { name: string; what: 'dump' | 'kept data' }): ReactNode {
  const shown = useCurrentApplication();
  const { ref } = shown;
  const [isOpen, setIsOpen] = useState(false);
  const disabledReason = whyNoAction(shown, 'discard', name);
  return (
    <>
      <Button
        variant="ghost"
        icon={Trash2}
        aria-label={`Delete ${name}`}
        disabledReason={disabledReason}
        onClick={() => setIsOpen(true)}
      />
      {isOpen && (
        <Confirm
          danger
          title={`Delete the ${what} ${name}`}
          description={`It is deleted for good. The present data of ${ref.name} stays as it is.`}
          verb="Delete"
          done={`Asked to delete the ${what}`}
          mustType={ref.name}
          disabledReason={disabledReason}
          run={() => client.application.act.mutate({ ...ref, action: 'discard', value: name })}
          onClose={() => setIsOpen(false)}
        />
      )}
    </>
  );
}
