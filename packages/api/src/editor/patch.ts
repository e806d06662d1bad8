import type { ApplicationResource } from '@berth/application';
import { mergeSpecs, type Winner } from './merge.ts';

interface Operation {
  op: 'test' | 'add' | 'remove';
  path: string;
  value?: unknown;
}

type Strings = Record<string, string>;

function patchMap(path: string, [base = {}, draft = {}, live]: (Strings | undefined)[], winner: Winner): Operation[] {
  const changed = Object.keys({ ...base, ...draft }).filter(
    (key) => base[key] !== draft[key] && (winner === 'mine' || base[key] === live?.[key]),
  );
  const operations = changed.flatMap((key): Operation[] => {
    const pointer = `${path}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
    // Labels and annotations don't raise the generation, so each has a test of its own. Null stands for absent.
    const now = live && Object.hasOwn(live, key) ? live[key] : null;
    const unchanged: Operation = { op: 'test', path: pointer, value: now };
    if (Object.hasOwn(draft, key)) return [unchanged, { op: 'add', path: pointer, value: draft[key] }];
    return now === null ? [] : [unchanged, { op: 'remove', path: pointer }];
  });
  if (live || operations.length === 0) return operations;
  return [{ op: 'test', path, value: null }, { op: 'add', path, value: {} }, ...operations];
}

/** A JSON patch that depends on the generation and not the resourceVersion, so no status update can fail it. */
export function patchFor(
  base: ApplicationResource,
  draft: ApplicationResource,
  live: ApplicationResource,
  winner: Winner = 'mine',
): Operation[] {
  return [
    { op: 'test', path: '/metadata/uid', value: live.metadata.uid },
    { op: 'test', path: '/metadata/generation', value: live.metadata.generation },
    { op: 'add', path: '/spec', value: mergeSpecs(base.spec, draft.spec, live.spec, winner) },
    ...(['labels', 'annotations'] as const).flatMap((map) =>
      patchMap(`/metadata/${map}`, [base.metadata[map], draft.metadata[map], live.metadata[map]], winner),
    ),
  ];
}
