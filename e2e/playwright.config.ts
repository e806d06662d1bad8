import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';

// Playwright sets it in its workers, and each Node that a test starts would warn if NO_COLOR is set too.
delete process.env.FORCE_COLOR;

// Without one on PATH, Playwright uses its own: npx playwright install chromium.
// The headless shell comes first, since it has no browser window to draw.
const chromium = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
  .find((path) => existsSync(path));

const [INSTALL, RECOVERY] = ['install/*.spec.ts', 'dashboard/recovery.spec.ts'];

export default defineConfig({
  globalSetup: './fixtures/global-setup.ts',
  // The longest tests would leave workers idle if they came last.
  projects: [
    { name: 'install', testMatch: INSTALL },
    { name: 'recovery', testMatch: RECOVERY },
    { name: 'server', testMatch: '**/*.spec.ts', testIgnore: [INSTALL, RECOVERY] },
  ],
  // Tests share one cluster, so each limits its server to namespaces of its own.
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  // Real pods start within these, also on two busy cores.
  timeout: 300_000,
  expect: { timeout: 90_000 },
  reporter: 'list',
  use: {
    actionTimeout: 60_000,
    viewport: { width: 1360, height: 900 },
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: chromium, args: ['--disable-gpu', '--disable-quic'] },
  },
});
