import { readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import {
  application,
  button,
  card,
  chooseAction,
  confirm,
  field,
  health,
  openSection,
  pathOf,
} from '../fixtures/dashboard.ts';
import { expect, expectAccessible, test } from '../fixtures/test.ts';

test('saving changes only what the user changed, despite status updates, and kubectl apply still works', async ({
  page,
  ns,
  source,
}) => {
  const manifest = application(
    'shop',
    { database: false, externalsecret: source.url, strategy: { type: 'Recreate' } },
    { workingDir: '/tmp', resources: {} },
  );
  await ns.apply(manifest);
  await ns.kubectl('annotate', 'application', 'shop', 'delivion.io/restart=once', 'team=web');
  await page.goto(pathOf(ns, 'shop', 'edit'));
  await field(page, 'Image').fill('nginx:1.14.2');
  await ns.condition('application', 'shop', 'Ready');
  await ns.kubectl('delete', 'pod', '--all', '--wait=false');
  const { spec, metadata } = await ns.get('application', 'shop');

  await button(page, 'Review').click();
  await expect(card(page, 'What will happen')).toContainText(/pods will restart/i);
  await expect(field(page, 'Changed fields').getByRole('listitem')).toHaveText([/image.*nginx:1.27.*nginx:1.14.2/]);
  await confirm(page, 'Save');
  await expect(card(page, 'Details')).toContainText('nginx:1.14.2');
  spec.template.spec.containers[0].image = 'nginx:1.14.2';
  const saved = await ns.get('application', 'shop');
  expect([saved.spec, saved.metadata.annotations]).toEqual([spec, metadata.annotations]);

  await ns.apply(manifest);
  await expect(card(page, 'Details')).toContainText('nginx:1.27');
  const undone = page.getByRole('status').filter({ hasText: 'kubectl-client-side-apply undid a change by' });
  await expect(undone).toContainText(/image.*nginx:1.14.2.*nginx:1.27/);
  await button(undone, 'Dismiss').click();
  await expect(undone).toBeHidden();
  await expect(health(page)).toHaveText('Ready');
});

test("someone else's edit shows a conflict and keeps the draft, and so does leaving the page", async ({ page, ns }) => {
  await ns.apply(application('shop', { replicas: 0 }));
  await page.goto(pathOf(ns, 'shop', 'edit'));
  await field(page, 'Image').fill('nginx:1.14.2');
  await ns.kubectl('patch', 'application', 'shop', '--type=merge', '-p', '{"spec":{"displayName":"Theirs"}}');

  await button(page, 'Review').click();
  await expect(page.getByRole('dialog')).toContainText(/kubectl-patch.*spec.displayName.*Theirs/);
  await expectAccessible(page);
  await confirm(page, 'Cancel');
  await openSection(page, 'History');
  await page.goBack();
  await expect(field(page, 'Image')).toHaveValue('nginx:1.14.2');

  await button(page, 'Review').click();
  await button(page, 'Review mine on top').click();
  await expect(button(page, 'Save')).toBeVisible();
  await ns.patch('application', 'shop', [
    { op: 'add', path: '/spec/displayName', value: 'Later' },
    { op: 'add', path: '/spec/template/spec/containers/0/image', value: 'nginx:latest' },
  ]);
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog')).toContainText(/changed while you were editing.*Later/);
  await page.getByRole('radio', { name: 'Keep theirs' }).click();
  await expect(card(page, 'You both changed these')).toContainText(/-nginx:1.14.2\+nginx:latest/);
  await page.getByRole('radio', { name: 'Keep mine' }).click();
  await button(page, 'Review mine on top').click();
  await confirm(page, 'Save');
  const { spec } = await ns.get('application', 'shop');
  expect([spec.displayName, spec.template.spec.containers[0].image]).toEqual(['Later', 'nginx:1.14.2']);
});

test("an Application of Flux's gets a warning, and its export is clean and holds no secret", async ({ page, ns }) => {
  const env = (value: string) => ({ env: [{ name: 'SMTP_PASSWORD', value }] });
  const manifest = application('shop', { replicas: 0 }, env('hunter2'));
  await ns.apply({ ...manifest, metadata: { name: 'shop', labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps' } } });
  await page.goto(pathOf(ns, 'shop'));
  await chooseAction(page, 'Export YAML');
  await expect(page.getByRole('dialog')).toContainText('env[SMTP_PASSWORD].value');
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
  expect(parse(await readFile(await download.path(), 'utf8'))).toEqual({
    ...application('shop', { replicas: 0 }, env({ 'hidden-by-export': '••••••' })),
    metadata: { name: 'shop' },
  });
  await confirm(page, 'Cancel');

  await page.keyboard.press('e');
  await expect(page.getByText('Flux manages this Application')).toBeVisible();
  await expect(field(page, 'Value')).toHaveValue('hunter2');
});

test('a draft outlasts the end of its session', async ({ page, ns, berth, expectedErrors }) => {
  expectedErrors.push(/401/);
  const prompts: string[] = [];
  page.on('dialog', (dialog) => void (prompts.push(dialog.type()), dialog.dismiss()));
  await ns.apply(application('shop', { replicas: 0 }));
  await page.goto(pathOf(ns, 'shop', 'edit'));
  await field(page, 'Image').fill('nginx:1.14.2');
  await page.context().clearCookies();
  await button(page, 'Review').click();
  await expect(page.getByText('Your session has ended')).toBeInViewport();

  const [tab] = await Promise.all([
    page.waitForEvent('popup'),
    page.getByRole('link', { name: 'Sign in again' }).click(),
  ]);
  await field(tab, 'Token').fill(berth.env.BERTH_LOCAL_TOKEN);
  await button(tab, 'Sign in').click();
  await tab.waitForURL('/');
  await tab.close();
  await button(page, 'Review').click();
  await expect(page.getByText('Your session has ended')).toBeHidden();
  await confirm(page, 'Save');
  expect((await ns.get('application', 'shop')).spec.template.spec.containers[0].image).toBe('nginx:1.14.2');
  expect(prompts).toEqual([]);
});
