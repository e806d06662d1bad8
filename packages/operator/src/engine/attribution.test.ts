import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { attributionOf } from './attribution.ts';

test("each variable's value is attributed to whoever wrote it, also in a list that is mostly Berth's", async () => {
  const variable = fc.record({
    name: fc.string({ minLength: 1 }),
    field: fc.constantFrom('value', 'valueFrom'),
    writer: fc.constantFrom('berth', 'berth', 'berth', 'kubectl-edit', 'admission'),
  });
  const property = fc.property(fc.uniqueArray(variable, { selector: ({ name }) => name, maxLength: 4 }), (all) => {
    const entry = (manager) => {
      const items = all.map(({ name, field, writer }) => [
        `k:${JSON.stringify({ name })}`,
        { ...(manager === 'berth' && { '.': {}, 'f:name': {} }), ...(writer === manager && { [`f:${field}`]: {} }) },
      ]);
      const owned = items.filter(([, fields]) => Object.keys(fields).length > 0);
      return { manager, fieldsV1: { 'f:spec': { 'f:env': { '.': {}, ...Object.fromEntries(owned) } } } };
    };
    const env = all.map(({ name, field }) => ({ name, [field]: field === 'value' ? 'text' : { key: 'key' } }));
    const metadata = { name: 'shop', managedFields: [entry('berth'), entry('kubectl-edit')] };
    const { given, edits } = attributionOf({ kind: 'Pod', metadata, spec: { env } });
    const by = (wanted) => all.filter(({ writer }) => writer === wanted).map(({ name }) => name);
    expect(edits.map((path) => path[2].keys.name)).toEqual(by('kubectl-edit'));
    expect(given.map(({ path }) => path[2].keys.name)).toEqual(by('admission'));
  });
  await fc.assert(property, { seed: 18 });
});
