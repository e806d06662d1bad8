import type { ApplicationResource, Problem } from '@berth/application';

/** A failed release's problem repeats the cause of its pods' problem. A crash in its watch is worded as a single one. */
export function repeats({ reason, cause }: Problem, ofPods: Problem): boolean {
  const once = ofPods.cause.replace('keeps crashing', 'crashed').replace(/( and was killed .*)?\.$/, '');
  return (
    reason === 'ReleaseFailed' &&
    (cause.endsWith(`failed: ${ofPods.cause}`) || cause.includes(`failed: ${once} during`))
  );
}

/** The worst first, and none from a status that is about an earlier spec. One that repeats another takes its place. */
export function problemsToShow({ metadata, status }: ApplicationResource): Problem[] {
  const all = status?.observedGeneration === metadata.generation ? (status?.problems ?? []) : [];
  const standsFor = (problem: Problem): Problem => all.find((each) => repeats(each, problem)) ?? problem;
  return [...new Set(all.map(standsFor))];
}
