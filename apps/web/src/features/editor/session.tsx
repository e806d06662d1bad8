import { usePathname, useRouter } from 'next/navigation';
import { type ReactNode, useRef, useState } from 'react';
import { toast } from 'sonner';
import { api, queryClient } from '@/client/api.ts';
import { applicationPath, useRedirectIfStillHere } from '@/client/routes.ts';
import { Button } from '@/ui/button.tsx';
import { Dialog } from '@/ui/dialog.tsx';
import { Notice } from '@/ui/notice.tsx';
import type { Manifest } from '../manifest/clean.ts';
import { isSame } from '../manifest/tree.ts';
import { Editor } from './editor.tsx';
import { ManagedWarning } from './managed-warning.tsx';
import { type Base, type Unsaved, unsaved } from './unsaved.ts';

interface SessionProps {
  base?: Base;
  pristine: Manifest;
  autoscaler?: string | undefined;
  cancelPath: string;
  /** Must mount this component anew. */
  onRestart: () => void;
}

/** One draft, from opening to saving. Leaving the page keeps it, and coming back takes it up again. */
export function EditSession({ base, pristine, autoscaler, cancelPath, onRestart }: SessionProps): ReactNode {
  const router = useRouter();
  const redirect = useRedirectIfStillHere();
  const path = usePathname();
  const [restored] = useState(() => unsaved.get(path));
  const [start] = useState<Unsaved>(restored ?? { base, manifest: pristine });
  const isOver = useRef(false);
  const [isLeaving, setLeaving] = useState(false);

  function end(then: () => void): void {
    isOver.current = true;
    unsaved.delete(path);
    then();
  }

  const leave = (): void => end(() => router.push(cancelPath));

  function remember(manifest: Manifest, secrets: Unsaved['secrets']): void {
    if (isOver.current) return;
    if (!restored && !secrets && isSame(manifest, start.manifest)) unsaved.delete(path);
    else unsaved.set(path, { base: start.base, manifest, secrets });
  }

  return (
    <>
      <ManagedWarning by={base?.managedBy} />
      {restored && (
        <Notice
          title="Your unsaved draft is back"
          action={<Button onClick={() => end(onRestart)}>Discard it</Button>}
        />
      )}
      <Editor
        base={start.base}
        initial={start.manifest}
        initialSecrets={start.secrets}
        autoscaler={autoscaler}
        onChange={remember}
        onDiscard={() => end(onRestart)}
        onCancel={() => (unsaved.has(path) ? setLeaving(true) : leave())}
        onSaved={(ref) =>
          end(() => {
            toast.success(`${ref.name} was ${base ? 'saved' : 'created'}`);
            queryClient.removeQueries({ ...api.application.get.queryFilter(), type: 'inactive' });
            redirect(applicationPath(ref));
          })
        }
      />
      {isLeaving && (
        <Dialog
          title="Discard your changes?"
          description="They are not saved."
          closeLabel="Keep editing"
          onClose={() => setLeaving(false)}
          onSubmit={leave}
          actions={
            <Button type="submit" variant="danger">
              Discard
            </Button>
          }
        />
      )}
    </>
  );
}
