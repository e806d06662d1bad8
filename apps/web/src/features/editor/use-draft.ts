import { useState } from 'react';
import { type FieldErrors, type Resolver, set, type UseFormReturn, useForm, useWatch } from 'react-hook-form';
import type { Manifest } from '../manifest/clean.ts';
import { type Draft, type FormValues, findProblems, readValues, writeValues } from './draft/draft.ts';
import type { SecretValues } from './draft/secrets.ts';

const resolver: Resolver<FormValues, Manifest> = (values, origin) => {
  const errors: FieldErrors<FormValues> = {};
  const problems = origin ? findProblems(writeValues(origin, values)) : [];
  for (const { field, message } of problems.toReversed()) if (field) set(errors, field, { type: 'schema', message });
  return Object.keys(errors).length > 0 ? { values: {}, errors } : { values, errors: {} };
};

export interface DraftState {
  form: UseFormReturn<FormValues, Manifest>;
  draft: Draft;
  /** Starts over from another manifest, such as the one in the YAML view. */
  replace: (manifest: Manifest, variables?: Record<string, string>) => void;
}

/** The one draft that the form and the YAML view both edit. */
export function useDraft(initial: Manifest, options: { isNew: boolean; secrets?: SecretValues }): DraftState {
  const [origin, setOrigin] = useState(initial);
  const [defaultValues] = useState(() => readValues(initial, options));
  const form = useForm<FormValues, Manifest>({ defaultValues, resolver, context: origin, shouldFocusError: false });
  useWatch({ control: form.control });
  return {
    form,
    draft: writeValues(origin, form.getValues()),
    replace(manifest, imported) {
      const secrets = form.getValues('secrets');
      const variables = imported
        ? Object.entries(imported).map(([name, value]) => ({ name, value }))
        : secrets.variables;
      setOrigin(manifest);
      form.reset(readValues(manifest, { ...options, secrets: { ...secrets, variables } }));
    },
  };
}
