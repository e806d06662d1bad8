import type { FieldIssue } from '@berth/application';
import { useMutation } from '@tanstack/react-query';
import { useRef } from 'react';
import { api, client, errorData, type Inputs, isOutcomeUnknown, type Outputs, type Ref } from '@/client/api.ts';
import { cleanManifest, type Manifest } from '../manifest/clean.ts';
import type { Base } from './unsaved.ts';

type Change = Inputs['application']['review'];
export type Conflict = NonNullable<NonNullable<ReturnType<typeof errorData>>['conflict']>;

export interface Saving {
  /** Asks for a dry run. With `onTopOf`, the user's changes go on top of that conflict's, and of no later one. */
  check: (manifest: Manifest, onTopOf?: Conflict, keep?: Change['keep']) => void;
  /** Saves exactly what was reviewed. */
  confirm: () => void;
  cancel: () => void;
  busy: boolean;
  review: Outputs['application']['review'] | undefined;
  conflict: Conflict | undefined;
  /** An error that names neither a field nor a conflict. */
  failure: string | undefined;
  /** The response to the write was lost, and so was the check of whether it was saved. */
  isUnknown: boolean;
}

interface SaveOptions {
  base: Base | undefined;
  secrets: Change['secrets'];
  onRefused: (issues: FieldIssue[]) => void;
  onSaved: (ref: Ref) => void;
}

class UnknownOutcome extends Error {}

export function useSave({ base, secrets, onRefused, onSaved }: SaveOptions): Saving {
  const isWriting = useRef(false);
  // A write whose response was lost may still be applied later, and then makes the next one fail.
  const hasLostResponse = useRef(false);

  async function send(change: Change): Promise<Ref> {
    const { draft, keep } = change;
    try {
      return await (change.base
        ? client.application.save.mutate({ ...change, base: change.base })
        : client.application.create.mutate({ draft, secrets: change.secrets }));
    } catch (error) {
      hasLostResponse.current ||= isOutcomeUnknown(error);
      if (!hasLostResponse.current) throw error;
      const unknown = new UnknownOutcome(`${(error as Error).message} Try again: it is never saved twice.`);
      // The Application doesn't show whether its Secrets were written.
      if (change.base && change.secrets) throw unknown;
      const isSaved = await client.application.isSaved.mutate({ base: change.base, draft, keep }).catch(() => {
        throw unknown;
      });
      if (!isSaved) throw error;
      return draft.metadata as Ref;
    }
  }

  function onError(error: unknown): void {
    const fields = errorData(error)?.fields;
    if (!fields?.length) return;
    cancel();
    onRefused(fields);
  }
  const review = useMutation(api.application.review.mutationOptions({ onError }));
  const write = useMutation<Ref, Error, Change>({
    mutationFn: send,
    onSuccess: onSaved,
    onError(error) {
      isWriting.current = false;
      onError(error);
    },
  });

  function cancel(): void {
    review.reset();
    write.reset();
  }

  const error = write.error ?? review.error;
  const { conflict, fields } = errorData(error) ?? {};
  return {
    check(manifest, onTopOf, keep) {
      write.reset();
      // Cleaned as the draft was, or what the cleaning left out would count as removed by the user.
      const cleanBase = base && cleanManifest(base.resource);
      // These tell how many edits came since, and so whether one author made them all.
      const { uid, generation } = base?.resource.metadata ?? {};
      review.mutate({
        base: cleanBase && { ...cleanBase, metadata: { ...cleanBase.metadata, uid, generation } },
        draft: manifest,
        overwrite: Boolean(onTopOf),
        seen: onTopOf?.version,
        keep,
        secrets,
      } as Change);
    },
    confirm() {
      if (!review.variables || isWriting.current) return;
      isWriting.current = true;
      write.mutate(review.variables);
    },
    cancel,
    busy: review.isPending || write.isPending || write.isSuccess,
    review: conflict ? undefined : review.data,
    conflict,
    failure: conflict || fields?.length ? undefined : error?.message,
    isUnknown: error instanceof UnknownOutcome,
  };
}
