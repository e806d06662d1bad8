import type { ApplicationResource, Problem } from '@berth/application';

/**
 * The worst first, and none from a status that is about an earlier spec. A failed release's problem repeats the cause of
 * its pods' problem, and takes its place.
 */
export function problemsToShow({ metadata, status }: ApplicationResource): Problem[] {
  const all = status?.observedGeneration === metadata.generation ? (status?.problems ?? []) : [];
  const standsFor = (problem: Problem): Problem =>
    all.find(({ reason, cause }) => reason === 'ReleaseFailed' && cause.endsWith(`failed: ${problem.cause}`)) ??
    problem;
  return [...new Set(all.map(standsFor))];
}
