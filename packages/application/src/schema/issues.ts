import type { z } from 'zod';

export interface FieldIssue {
  /** Such as `spec.database.spec.clustersize` or `spec.template.spec.containers.0.image`. */
  path: string;
  message: string;
}

type Issue = z.core.$ZodIssue;

const isOtherForm = (issues: Issue[]): boolean =>
  issues.some((issue) => issue.code === 'invalid_type' && issue.path.length === 0);

export const MOST_ISSUES = 100;

function* eachIssue(issues: Issue[], parent: PropertyKey[]): Generator<FieldIssue> {
  for (const issue of issues) {
    const path = [...parent, ...issue.path].map(String);
    const usedForm = issue.code === 'invalid_union' ? issue.errors.find((form) => !isOtherForm(form)) : undefined;
    if (usedForm) yield* eachIssue(usedForm, path);
    else if (issue.code !== 'unrecognized_keys') yield { path: path.join('.'), message: issue.message };
    else for (const key of issue.keys) yield { path: [...path, key].join('.'), message: 'Unknown field' };
  }
}

/**
 * One issue per field, up to `MOST_ISSUES`. Inside a field with a short and a long form, it reports on the form that
 * was used.
 */
export function fieldIssues(issues: Issue[], parent: PropertyKey[] = []): FieldIssue[] {
  return eachIssue(issues, parent).take(MOST_ISSUES).toArray();
}
