import {
  type ApplicationSpec,
  diffFields,
  type FieldChange,
  MASK,
  maskedFields,
  maskSpec,
  replaceMasked,
} from '@berth/application';
import { fingerprintPath } from './fingerprints.ts';
import type { StoredSpec } from './rows.ts';

export interface Comparison {
  before: ApplicationSpec;
  after: ApplicationSpec;
  /** A hidden value that changed is among them, masked on both sides. */
  changes: FieldChange[];
  /** Hidden fields that may or may not have changed, since their fingerprints are missing or have different keys. */
  unknown: string[];
}

export const withFingerprints = ({ spec, fingerprints }: StoredSpec): unknown =>
  replaceMasked(spec, (text, path) => text + (fingerprints?.values[fingerprintPath(path)] ?? ''));

export function compareSpecs(from: StoredSpec, to: StoredSpec): Comparison {
  // Masked again, since an earlier release hid less.
  const shown = { before: maskSpec(from.spec), after: maskSpec(to.spec) };
  if (from.fingerprints && from.fingerprints.keyId === to.fingerprints?.keyId) {
    return { ...shown, changes: diffFields(withFingerprints(from), withFingerprints(to), shown, 'spec'), unknown: [] };
  }
  const isCertain = ({ before, after }: FieldChange): boolean =>
    before === undefined || after === undefined || (before !== MASK && after !== MASK);
  const changes = diffFields(shown.before, shown.after, shown, 'spec').filter(isCertain);
  const [inBefore, inAfter] = [maskedFields(shown.before, 'spec'), maskedFields(shown.after, 'spec')];
  const unknown = [...new Set([...inBefore, ...inAfter])].filter((field) =>
    changes.every(({ path }) => field !== path && !field.startsWith(`${path}.`) && !field.startsWith(`${path}[`)),
  );
  return { ...shown, changes, unknown };
}
