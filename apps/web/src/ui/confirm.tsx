import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useRef, useState } from 'react';
import { toast } from 'sonner';
import { describeFailedWrite } from '@/client/api.ts';
import { Button } from './button.tsx';
import { Dialog } from './dialog.tsx';
import { Field, Input } from './inputs.tsx';
import { Notice } from './notice.tsx';

interface ConfirmProps {
  title: string;
  description: ReactNode;
  verb: string;
  run: () => Promise<unknown>;
  /** The toast once it has worked. */
  done: string;
  onClose: () => void;
  danger?: boolean;
  wide?: boolean;
  closeLabel?: string;
  /** For what can't be undone: the text to type first. */
  mustType?: string | undefined;
  disabledReason?: string | undefined;
  children?: ReactNode;
}

export function Confirm({
  verb,
  run,
  done,
  danger,
  mustType,
  disabledReason,
  children,
  ...dialog
}: ConfirmProps): ReactNode {
  const [typed, setTyped] = useState('');
  // `isPending` changes only with the next render, which is too late for the second click of a double click.
  const isAsked = useRef(false);
  const { mutate, isPending, error } = useMutation({
    mutationFn: run,
    onSuccess() {
      toast.success(done);
      dialog.onClose();
    },
    onError() {
      isAsked.current = false;
    },
  });
  const blocker = disabledReason ?? (mustType && typed.trim() !== mustType ? `Type ${mustType} first.` : undefined);
  function submit(): void {
    if (blocker || isAsked.current) return;
    isAsked.current = true;
    mutate();
  }
  return (
    <Dialog
      {...dialog}
      onSubmit={submit}
      actions={
        <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={isPending} disabledReason={blocker}>
          {verb}
        </Button>
      }
    >
      {error && <Notice tone="bad">{describeFailedWrite(error)}</Notice>}
      {children}
      {mustType && (
        <Field label={`Type ${mustType} to confirm`}>
          {(control) => <Input {...control} value={typed} onChange={({ target }) => setTyped(target.value)} />}
        </Field>
      )}
    </Dialog>
  );
}
