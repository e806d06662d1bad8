import type { ReactNode } from 'react';
import { Button } from '@/ui/button.tsx';
import { Dialog } from '@/ui/dialog.tsx';
import { Notice } from '@/ui/notice.tsx';
import { TextDiff } from '@/ui/text-diff.tsx';
import type { Manifest } from '../manifest/clean.ts';
import { toYaml } from '../manifest/yaml.ts';
import { ConflictDialog } from './conflict-dialog.tsx';
import { ImportNotes } from './import-report.tsx';
import { Review } from './review.tsx';
import type { Saving } from './use-save.ts';

interface SaveDialogsProps {
  saving: Saving;
  manifest: Manifest;
  exists: boolean;
  /** What the import changed or left out. */
  importNotes: string[];
  onDiscard: () => void;
}

export function SaveDialogs({ saving, manifest, exists, importNotes, onDiscard }: SaveDialogsProps): ReactNode {
  if (saving.conflict) {
    return (
      <ConflictDialog
        key={saving.conflict.version}
        conflict={saving.conflict}
        onReview={(keep) => saving.check(manifest, saving.conflict, keep)}
        onClose={saving.cancel}
        onDiscard={onDiscard}
      />
    );
  }
  if (!saving.review) return null;
  return (
    <Dialog
      key="review"
      wide
      title="Review"
      description={`The cluster accepted this in a dry run.${saving.isUnknown ? '' : ' Nothing is saved yet.'}`}
      onClose={saving.cancel}
      onSubmit={saving.confirm}
      actions={
        <Button type="submit" variant="primary" busy={saving.busy}>
          {exists ? 'Save' : 'Create'}
        </Button>
      }
    >
      {saving.failure && (
        <Notice tone="bad" title={saving.isUnknown ? 'It may have been saved' : 'It was not saved'}>
          {saving.failure}
        </Notice>
      )}
      <ImportNotes notes={importNotes} />
      <Review
        review={saving.review}
        diff={exists ? undefined : <TextDiff label="The new manifest" before="" after={toYaml(manifest)} />}
      />
    </Dialog>
  );
}
