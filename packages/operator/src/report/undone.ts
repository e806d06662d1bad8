import type { UndoneEdit } from '@berth/application';
import type { Finding } from '@berth/plan';

const MOST_NAMED = 5;

/** It names fields and no values: more people may read events than the Application, and masking only guesses. */
export function undoneEvent({ by = 'Someone', authors, changes }: UndoneEdit): Finding & { type: 'Warning' } {
  const fields = changes.slice(0, MOST_NAMED).map(({ path }) => path);
  const list = (words: string[]): string => new Intl.ListFormat('en-GB').format(words);
  const what = list(changes.length > MOST_NAMED ? [...fields, 'more'] : fields);
  return {
    type: 'Warning',
    reason: 'EditUndone',
    message: `${by} undid what ${list(authors)} had changed: ${what}. If an older manifest did that, bring it up to date.`,
  };
}
