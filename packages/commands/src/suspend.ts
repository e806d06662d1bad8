import { type Command, editProgress } from './command.ts';

export const suspend: Command<{ suspend: boolean }> = {
  whyNot: () => undefined,
  write: ({ spec: { suspend: _, ...spec } }, input) => ({ spec: input.suspend ? { ...spec, suspend: true } : spec }),
  progress: editProgress(
    ({ resource: { metadata, spec } }) => `${metadata.name} is ${spec.suspend ? 'suspended' : 'resumed'}.`,
  ),
};
