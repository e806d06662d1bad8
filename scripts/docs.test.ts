import { execFileSync } from 'node:child_process';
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

const TAKES_A_KIND = /^(annotate|autoscale|delete|describe|edit|explain|get|label|patch|scale|wait)$/;
const FLAG_WITH_VALUE = / (-[fnlop]|--(context|for|kubeconfig|namespace|output|patch|selector|timeout|type)) \S+/g;

/** The kubectl commands, in a shell's form or as a call's arguments, that name the kind without its group. */
const withBareKind = (text) =>
  [...text.replaceAll(/\\\n|(?<=[(,])\n/g, ' ').matchAll(/\bkubectl\b(?=([^\n`|;]*))/g)].flatMap(([, rest]) => {
    const words = rest.replaceAll(/(?:, |[\s'"()[\]}])+/g, ' ').replaceAll(FLAG_WITH_VALUE, '');
    const [verb = '', kinds = ''] = words.split(' ').filter((word) => word && !word.startsWith('-'));
    const isBare = TAKES_A_KIND.test(verb) && /(^|,)app(lication)?s?([/,]|\.?$)/i.test(kinds);
    return isBare ? `kubectl${rest}` : [];
  });

test.each([
  ['kubectl describe application shop', true],
  ['Run `kubectl get apps`.', true],
  ['kubectl -n prod wait --for=condition=Ready application/shop', true],
  ['kubectl annotate --overwrite \\\n  -n prod app shop a=b', true],
  ['kubectl get pods,applications', true],
  ["cluster.kubectl(\n  'patch',\n  'application/shop',\n)", true],
  ['kubectl get applications.delivion.io/shop', false],
  ['kubectl get -n app pods -l delivion.io/application=shop', false],
  ['Run `kubectl scale` on the Application.', false],
])('a bare kind is told from the rest: %j', (text, isBare) => {
  expect(withBareKind(text).length > 0).toBe(isBare);
});

test("no kubectl command names the kind so that it could reach Argo CD's", () => {
  const files = execFileSync('git', ['ls-files', '-z'], { cwd: ROOT, encoding: 'utf8' })
    .split('\0')
    .filter((file) => /\.(md|txt|tpl|ya?ml|json|[cm]?[jt]sx?|py|sh)$/.test(file) && existsSync(join(ROOT, file)))
    .filter((file) => !/\.test\.|(^|\/)(e2e|test|testing)\//.test(file));
  expect(files).toContain('charts/berth/templates/NOTES.txt');
  expect(files.flatMap((file) => withBareKind(read(file)).map((command) => `${file}: ${command}`))).toEqual([]);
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
