import { type ApplicationResource, specVolumes, WEB } from '@berth/application';
import { badInput, type Command, editProgress, type Refusal } from './command.ts';

export type Counts = [process: string, replicas: number | undefined][];

function whyNotScaled(
  { metadata, spec, status }: ApplicationResource,
  [name, replicas]: Counts[number],
): Refusal | string | undefined {
  const known = [WEB, ...Object.keys(spec.processes ?? {})];
  if (!known.includes(name))
    return badInput('process', `There is no process ${name}. The Application has ${known.join(', ')}.`);
  if (spec.processes?.[name]?.schedule && (replicas ?? 0) > 1)
    return badInput('replicas', `${name} has a schedule, so its count is 1, or 0 to pause it.`);
  const alone = specVolumes(metadata, spec).find(
    ({ writers, processes }) => writers === 'one' && processes.includes(name),
  );
  if (alone && (replicas ?? 0) > 1)
    return badInput(
      'replicas',
      `The volume ${alone.name} has one writer, so ${name} can have one pod. To share it, set writers: many.`,
    );
  const autoscaler = name === WEB ? (status?.autoscaler ?? status?.scaledBy) : status?.processes?.[name]?.autoscaler;
  // An autoscaler of the Application leaves a count of zero alone, so that is how one stops and starts such an app.
  const isSwitch = name === WEB && !status?.autoscaler && (!replicas || spec.replicas === 0);
  return autoscaler && !isSwitch
    ? `The autoscaler ${autoscaler} sets the count of ${name}. Change that instead.`
    : undefined;
}

/** It is an edit of the spec, and so is taken while the Application is suspended. */
export const scale: Command<{ counts: Counts }> = {
  whyNot: (live, { counts = [[WEB, undefined]] }) => counts.map((each) => whyNotScaled(live, each)).find(Boolean),
  write({ spec: before }, { counts }) {
    const spec = structuredClone(before);
    for (const [name, replicas] of counts) (spec.processes?.[name] ?? spec).replicas = replicas;
    return { spec };
  },
  progress: editProgress(() => 'Berth has the new count.'),
};
