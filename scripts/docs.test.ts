import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { applicationSchema, fieldIssues, REASON_GROUPS } from '@berth/application';
import { expect, test } from 'vitest';
import { docManifests } from '../packages/operator/test/doc-manifests.ts';

const ROOT = join(import.meta.dirname, '..');
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const pages = globSync(['*.md', 'docs/**/*.md'], { cwd: ROOT });
const prose = (page) => read(page).replaceAll(/^ *```[^]*?^ *```/gm, '');

const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link leads to a file, and to a heading in it', () => {
  const broken = pages.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('every Application in the docs is valid, and so is every part of a spec', () => {
  const manifests = docManifests.filter(({ manifest }) => manifest.kind === 'Application');
  expect(manifests.length).toBeGreaterThan(15);
  for (const { page, manifest } of manifests) {
    const { error } = applicationSchema.safeParse(manifest);
    expect(error && fieldIssues(error), page).toBeUndefined();
  }
});

// The type checker does the same for the reasons in the operator's own code.
test("every reason that the members' scripts report is explained, once", () => {
  const explained = REASON_GROUPS.flatMap(({ reasons }) => Object.keys(reasons));
  const scripts = globSync('packages/postgres/python/*/*.py', { cwd: ROOT }).map(read).join('');
  const reported = [...scripts.matchAll(/"(Archive[A-Z]\w+)"/g)].map(([, reason]) => reason);
  expect(reported).toContain('ArchiveUnreachable');
  expect(reported.filter((reason) => !explained.includes(reason))).toEqual([]);
  expect(new Set(explained).size).toBe(explained.length);
});
