import { readdirSync, readFileSync } from 'node:fs';
import { generatedFiles } from '@berth/application/crd';
import { expect, test } from 'vitest';
import { chartFiles } from './chart-files.ts';

const at = (path) => new URL(`../${path}`, import.meta.url);
const read = (path) => readFileSync(at(path), 'utf8');

test.for(Object.entries({ ...generatedFiles(), ...chartFiles() }))(
  '%s is as `npm run generate` writes it',
  ([path, content]) => {
    expect(read(path)).toBe(content);
  },
);

test('the charts hold no link, which Flux would skip, and no manifest that crd/ has lost', () => {
  const entries = readdirSync(at('charts'), { recursive: true, withFileTypes: true });
  expect(entries.filter((entry) => entry.isSymbolicLink())).toEqual([]);
  const manifests = readdirSync(at('crd')).filter((name) => name.endsWith('.yaml'));
  expect(readdirSync(at('charts/berth/files/crd'))).toEqual(manifests);
});
