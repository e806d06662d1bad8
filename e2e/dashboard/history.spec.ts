import { eventually } from '@berth/testing';
import { addFiller } from '../../packages/history/test/filler.ts';
import { application, button, card, confirm, field, pathOf, rows } from '../fixtures/dashboard.ts';
import { expect, expectAccessible, test } from '../fixtures/test.ts';

test('the history tells drift from changes, compares revisions, rolls back, and outlives the Application', async ({
  page,
  ns,
}) => {
  const version = (image: string, password: string) =>
    application('shop', { replicas: 0 }, { image, env: [{ name: 'PASSWORD', value: password }] });
  await page.goto(pathOf(ns, 'shop', 'history'));
  for (const [index, image] of ['nginx:1.14.2', 'nginx:1.27', 'nginx:latest'].entries()) {
    await ns.apply(version(image, `secret-${index}`));
    await expect(rows(page, 'Revisions')).toHaveCount(index + 1);
    await ns.condition('application', 'shop', 'Released', { message: `Release ${index + 1} is out.` });
  }
  await ns.kubectl('set', 'image', 'deployment/shop', 'web=busybox');
  await field(page, 'Why').selectOption('Drift');
  const history = field(page, 'History');
  await expect(history.getByRole('button')).toHaveText([/Drift.*kubectl-set/]);
  await history.getByRole('button').click();
  await expect(field(history, 'Changed fields')).toContainText(/image-busybox\+nginx:latest/);
  await field(page, 'Why').selectOption('Any cause');

  await button(rows(page, 'Revisions').first(), 'Compare').click();
  await field(page, 'From').selectOption({ index: 2 });
  await expect(field(page, 'Differences')).toContainText(/-[ -]+image: nginx:1.14.2\+[ -]+image: nginx:latest/);
  await expect(page.getByRole('dialog')).toContainText(/Hidden values that changed.*env\[PASSWORD\]/);
  await expectAccessible(page);
  await confirm(page, 'Done');

  await button(rows(page, 'Revisions').last(), 'Roll back').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('env[PASSWORD].value has changed since');
  await page.getByRole('switch', { name: /Keep today's.*PASSWORD/ }).click();
  await expect(page.getByRole('dialog')).toContainText('+nginx:1.14.2');
  await expectAccessible(page);
  await confirm(page, 'Roll back');
  await expect(rows(page, 'Revisions').first()).toContainText(/4Currentimage: nginx:1.14.2Ready.*\(dashboard\)/);
  await expect(history.getByRole('button').first()).toContainText('Release 4 is out.');
  await expect(history.getByRole('button', { name: /Rollback.*Rolled back to generation 1, except/ })).toBeVisible();
  expect((await ns.get('application', 'shop')).spec).toEqual(version('nginx:1.14.2', 'secret-2').spec);

  await ns.delete('application', 'shop');
  await page.goto('/history?q=shop');
  await expect(history.getByRole('button').first()).toContainText('Deleted');
  // With no pods, a release can be out before its reconcile ends, and then has no record of its own.
  const releases = await history
    .getByRole('button')
    .filter({ hasText: /shopReleaseRelease \d is out/ })
    .count();
  await expect(history.getByRole('button')).toHaveCount(6 + releases);
  await expect(card(page, 'Activity')).toContainText(`${6 + releases} changes`);
});

test('after a restart, the history has what happened meanwhile, and a rollback is still exact', async ({
  page,
  ns,
  berth,
}) => {
  const counts = (worker: number, nightly: number) => ({
    worker: { replicas: worker },
    nightly: { schedule: '0 0 30 2 *', replicas: nightly },
  });
  const shop = (image: string, processes: object) =>
    application('shop', { replicas: 0, processes }, { image, env: [{ name: 'API_KEY', value: 'k' }] });
  await ns.apply([shop('nginx:1.27', counts(0, 1)), application('blog', { replicas: 0 })]);
  for (const name of ['shop', 'blog']) await ns.condition('application', name, 'Ready');
  await page.goto('about:blank');
  await berth.stop();
  await ns.apply(shop('nginx:latest', counts(1, 0)));
  await ns.delete('application', 'blog');
  await berth.start();

  await page.goto('/history');
  const late = field(page, 'History').getByRole('button').filter({ hasText: 'Found late' });
  await expect(late).toHaveText([/shop.*Spec change/, /blog.*Deleted/]);
  await page.goto(pathOf(ns, 'shop', 'history'));
  await button(rows(page, 'Revisions').last(), 'Roll back').click();
  await expect(page.getByRole('dialog')).toContainText('+nginx:1.27');
  await confirm(page, 'Roll back');
  // As on the Releases tab, the worker keeps its count and the schedule stays paused.
  expect((await ns.get('application', 'shop')).spec).toEqual(shop('nginx:1.27', counts(1, 0)).spec);
});

test('a repeating failure is one row with a count, and older records are a click away', async ({ page, ns }) => {
  await ns.kubectl('create', 'quota', 'none', '--hard=services=0');
  // Admission ignores a quota until the controller has filled in its status.
  await eventually(async () => (await ns.get('resourcequota', 'none')).status.used);
  await ns.apply(application('refused', { replicas: 0 }, { ports: [{ containerPort: 80 }] }));
  await page.goto('/history?outcome=failed&trigger=retry');
  const entries = field(page, 'History').getByRole('button');
  await expect(entries).toHaveText([/refused.*quota.*×\d/]);
  await ns.delete('application', 'refused');

  for (let index = 0; index < 55; index++) await ns.create(application(`bulk-${index}`, { replicas: 0 }));
  await page.goto('/history?q=bulk&trigger=created');
  await expect(entries).toHaveCount(50);
  await button(page, 'Show older').click();
  await expect(entries).toHaveCount(55);
});

test('a search goes on by itself until it has found something, or read everything', async ({ page, ns, berth }) => {
  await ns.apply(application('needle', { replicas: 0 }));
  await page.goto('/history?q=needle&trigger=created');
  const entries = field(page, 'History').getByRole('button');
  await expect(entries).toHaveCount(1);
  await page.goto('about:blank');
  await berth.stop();
  await addFiller(`file:${berth.env.BERTH_DATA_DIR}/history.db`, ns.name, new Date(Date.now() + 100_000));
  await berth.start();

  await page.goto('/history?q=needle');
  await expect(entries.first()).toContainText('needle');
  await field(page, 'Search the history').fill('haystack');
  await expect(page.getByText('No record matches')).toBeVisible();
  await expect(button(page, 'Show older')).toBeHidden();
});
