import {
  type ApplicationResource,
  applicationSchema,
  type FieldIssue,
  fieldIssues,
  isTree,
  MOST_ISSUES,
  replaceMasked,
} from '@berth/application';
import type { ObjectMeta } from '@berth/kube';
import { z } from 'zod';
import { withoutManifestCopies } from '../application/read.ts';
import { invalidFields } from '../errors.ts';

export type Draft = ApplicationResource & { metadata: { namespace: string } };

const DEEPEST = 40;

function isShallow(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth < DEEPEST && Object.values(value).every((child) => isShallow(child, depth + 1));
}

/** Checks only the top-level shape. `checkDraft` does the rest, so that an error's path starts at the manifest. */
export const manifestInput = z
  .custom<{ apiVersion: string; kind: string; metadata: Partial<ObjectMeta>; spec: object }>(
    (value) => isTree(value) && isTree(value.metadata) && isTree(value.spec),
    { error: 'Send a manifest with metadata and spec', abort: true },
  )
  .refine((value) => isShallow(value), `A manifest can be at most ${DEEPEST} levels deep`);

export type Manifest = z.infer<typeof manifestInput>;

function maskedIssues({ metadata: { annotations }, spec }: Manifest): FieldIssue[] {
  const issues: FieldIssue[] = [];
  replaceMasked({ metadata: { annotations }, spec }, (_, path) => {
    if (issues.length < MOST_ISSUES)
      issues.push({ path: path.join('.'), message: 'This value is masked. Type the real one' });
  });
  return issues;
}

/** The manifest as the user wrote it, short forms and all, without what belongs to the cluster. */
export function checkDraft(manifest: Manifest): Draft {
  const fields = [...fieldIssues(applicationSchema.safeParse(manifest).error?.issues ?? []), ...maskedIssues(manifest)];
  if (manifest.metadata.namespace === undefined)
    fields.push({ path: 'metadata.namespace', message: 'Choose a namespace' });
  if (fields.length > 0) throw invalidFields(fields);

  const { apiVersion, kind, metadata, spec } = manifest as Draft;
  const { name, namespace, labels, annotations } = metadata;
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, labels, annotations: withoutManifestCopies(annotations) },
    spec,
  };
}
