import { application, button, card, field, health, openSection, openTab, pathOf, rows } from '../fixtures/dashboard.ts';
import { expect, expectAccessible, test } from '../fixtures/test.ts';

test('the list follows kubectl, and its search, filters and order live in the URL', async ({ page, ns }) => {
  await page.goto('/');
  await expect(page.getByText('Ship your first application')).toBeVisible();
  await ns.apply([
    application('alpha', { replicas: 0 }),
    application('beta', {}, { image: 'localhost/absent:1', imagePullPolicy: 'Never' }),
    application('gamma', { replicas: 0, suspend: true }, { image: 'busybox' }),
  ]);
  const list = rows(page, 'Applications');
  await expect(list).toHaveText([/alpha.*Ready0 \/ 0nginx:1.27/, /beta.*Failing.*image/i, /gamma.*Suspended/]);
  await expectAccessible(page);

  await page.getByRole('radio', { name: 'Failing 1' }).click();
  await expect(list).toHaveText([/beta/]);
  await expect(page).toHaveURL(/health=failing/);
  await page.keyboard.press('/');
  await page.keyboard.type('busybox');
  await button(page, 'Clear the filters').click();

  await field(page, 'Search applications').fill('ma');
  await button(page, 'Name').click();
  await expect(page).toHaveURL(/q=ma.*order=desc|order=desc.*q=ma/);
  await page.reload();
  await expect(list).toHaveText([/gamma/, /beta/]);

  await ns.delete('application', 'gamma');
  await expect(list).toHaveText([/beta/]);
});

test('a long list draws only the rows in view, and reaches its end', async ({ page, ns }) => {
  for (let index = 100; index < 230; index++) await ns.create(application(`app-${index}`, { suspend: true }));
  await page.goto('/');
  await expect(page.getByRole('radio', { name: 'All 130' })).toBeVisible();
  await page.keyboard.press('End');
  await expect(page.getByRole('link', { name: 'app-229' })).toBeInViewport();
  expect(await rows(page, 'Applications').count()).toBeLessThan(50);
});

test('the keyboard alone finds an Application and acts on it', async ({ page, ns }) => {
  await ns.apply([application('blog', { replicas: 0 }), application('shop', { replicas: 0 })]);
  await page.goto('/');
  await expect(rows(page, 'Applications')).toHaveCount(2);
  for (const key of ['/', 'ArrowDown', 'ArrowDown', 'k']) await page.keyboard.press(key);
  await expect(page.getByRole('link', { name: 'blog' })).toBeFocused();
  await page.keyboard.press('j');
  await expect(page.getByRole('link', { name: 'shop' })).toBeFocused();
  for (const key of ['/', 's', 'h', 'o', 'Enter']) await page.keyboard.press(key);
  await expect(page).toHaveURL(pathOf(ns, 'shop'));

  async function runCommand(text: string) {
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('combobox', { name: 'Command palette' }).fill(text);
    await expect(page.getByRole('option', { selected: true })).toContainText(text);
    await page.keyboard.press('Enter');
  }
  await runCommand('blog');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('blog');
  await expect(health(page)).toHaveText('Ready');
  await runCommand('Suspend');
  await expect(button(page, 'Cancel')).toBeFocused();
  for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
  await expect(health(page)).toHaveText('Suspended');
  await runCommand('Dark');
  await expect(page.locator('html')).toHaveClass(/dark/);
  await page.keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('option', { name: 'shop' })).toBeVisible();
  await expectAccessible(page);
});

test('nothing fades or slides for a user who asks for reduced motion', async ({ page }) => {
  await page.goto('/new');
  await expect(page.getByRole('switch', { name: 'Database' })).toBeVisible();
  // In one call: an element that is removed between two has no style, and would count.
  const moving = (): Promise<number> =>
    page.evaluate(
      () =>
        [...document.querySelectorAll('body *')].filter((each) => getComputedStyle(each).transitionDuration !== '0s')
          .length,
    );
  expect(await moving()).toBeGreaterThan(0);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  expect(await moving()).toBe(0);
});

test('every page fits a phone and is accessible in the dark', async ({ page, ns, source }) => {
  const name = 'a-name-that-is-as-long-as-kubernetes-allows-for-a-dns-label-123';
  await ns.apply(
    application(
      name,
      { externalsecret: source.url, ingress: { host: 'shop.example.com' } },
      { ports: [{ containerPort: 80 }] },
    ),
  );
  await page.setViewportSize({ width: 375, height: 740 });
  await page.emulateMedia({ colorScheme: 'dark' });
  async function check() {
    await expect(field(page, 'Loading')).toHaveCount(0);
    expect(await page.evaluate('document.documentElement.scrollWidth'), page.url()).toBe(375);
    await expectAccessible(page);
  }

  await page.goto(pathOf(ns, name));
  await expect(health(page)).toHaveText('Ready');
  await check();
  for (const tab of ['Releases', 'Logs', 'Events', 'Database', 'Resources', 'History']) {
    await openTab(page, tab);
    await expect(page).toHaveURL(pathOf(ns, name, tab.toLowerCase()));
    await check();
  }
  await page.reload();
  await expect(page.getByRole('navigation', { name: 'Application' }).getByText('History')).toBeInViewport();
  await page.getByRole('link', { name: 'Edit' }).click();
  await expect(card(page, 'General')).toBeVisible();
  await check();
  for (const section of ['Applications', 'History', 'Retained data']) {
    await openSection(page, section);
    await check();
  }
  await openSection(page, 'Applications');
  await expect(page.locator(`[data-text="${name.slice(-10)}"]`), "the name's end").toBeInViewport({ ratio: 1 });
  for (const word of ['Failing', 'Degraded', 'Progressing', 'Suspended', 'Ready']) {
    const option = page.getByRole('radio', { name: word });
    await expect(option).toBeInViewport({ ratio: 1 });
    expect((await option.boundingBox())?.width, `room for the word ${word}`).toBeGreaterThan(70);
  }
});
