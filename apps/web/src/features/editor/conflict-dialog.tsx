import { type ReactNode, useState } from 'react';
import { Button } from '@/ui/button.tsx';
import { Dialog } from '@/ui/dialog.tsx';
import { FieldChanges } from '@/ui/field-changes.tsx';
import { Segmented } from '@/ui/inputs.tsx';
import { Part } from './review.tsx';
import type { Conflict } from './use-save.ts';

type Keep = 'mine' | 'theirs';

interface ConflictDialogProps {
  conflict: Conflict;
  onReview: (keep: Keep) => void;
  onClose: () => void;
  onDiscard: () => void;
}

export function ConflictDialog({ conflict, onReview, onClose, onDiscard }: ConflictDialogProps): ReactNode {
  const { by = 'Someone else', changes, disputed } = conflict;
  const [keep, setKeep] = useState<Keep>('mine');
  const reversed = disputed.map(({ path, before, after }) => ({ path, before: after, after: before }));
  return (
    <Dialog
      wide
      title="This Application changed while you were editing"
      description={`${by} changed it. Nothing was saved, and your draft is kept.`}
      onClose={onClose}
      onSubmit={() => onReview(keep)}
      actions={
        <>
          <Button onClick={onDiscard}>Discard my draft</Button>
          <Button type="submit" variant="primary">
            Review mine on top
          </Button>
        </>
      }
    >
      {disputed.length > 0 && (
        <Part title="You both changed these">
          <div className="flex flex-wrap items-center gap-3">
            <Segmented
              label="Whose values stay"
              value={keep}
              onChange={setKeep}
              options={[
                ['mine', 'Keep mine'],
                ['theirs', 'Keep theirs'],
              ]}
            />
            <p className="text-muted">The lines with + stay. All other changes are merged.</p>
          </div>
          <FieldChanges changes={keep === 'mine' ? disputed : reversed} />
        </Part>
      )}
      <Part title="Their changes">
        <FieldChanges changes={changes} />
      </Part>
    </Dialog>
  );
}
