import { button, confirm, field, health } from '../fixtures/dashboard.ts';
import { expect, expectAccessible, test } from '../fixtures/test.ts';

test('a starting point fills in the form, and a failure links to its help', async ({ page, ns }) => {
  await page.goto('/');
  await page.getByRole('link', { name: /^Try it with nginx/ }).click();
  await expect(field(page, 'Image')).toHaveValue('nginx:1.27');
  await field(page, 'Name').fill('hello');
  await field(page, 'Image').fill('localhost/absent:1');
  await button(page, 'Review').click();
  await confirm(page, 'Create');
  // An image that may be pulled gets a minute to arrive.
  const path = '/spec/template/spec/containers/0/imagePullPolicy';
  await ns.patch('application', 'hello', [{ op: 'add', path, value: 'Never' }]);
  await expect(health(page)).toHaveText('Failing');
  expect((await ns.get('application', 'hello')).spec).toMatchObject({ replicas: 2, healthCheck: '/' });

  const [help] = await Promise.all([
    page.waitForEvent('popup'),
    page.getByRole('link', { name: 'Help: Image pull failed' }).click(),
  ]);
  await expect(help).toHaveURL(/#ImagePullFailed$/);
  await expect(help.locator('#ImagePullFailed')).toBeInViewport();
  await expect(help.locator('#ImagePullFailed')).toContainText('imagePullSecrets');
  await expectAccessible(help);
});
