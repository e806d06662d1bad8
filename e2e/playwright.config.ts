import { defineConfig } from '@playwright/test';
import { findChromium } from '../scripts/test-tools.ts';

// Playwright sets it in its workers, and each Node that a test starts would warn if NO_COLOR is set too.
delete process.env.FORCE_COLOR;

const INSTALL = 'install/*.spec.ts';
const FAULTS = '*.faults.spec.ts';
// `npm test -- kind` runs these, and `npm test -- playwright` the rest.
const KIND_INSTALL = 'install/chart.spec.ts';
const KIND_LONG = ['dashboard/recovery.spec.ts', 'kind/pods.spec.ts'];
const KIND_SHORT = 'dashboard/{create,database,main-job,releases}.spec.ts';

export default defineConfig({
  globalSetup: './fixtures/global-setup.ts',
  // The longest tests would leave workers idle if they came last.
  projects: [
    { name: 'kind-install', testMatch: KIND_INSTALL },
    { name: 'kind-long', testMatch: KIND_LONG },
    { name: 'kind-short', testMatch: KIND_SHORT },
    { name: 'install', testMatch: INSTALL, testIgnore: KIND_INSTALL },
    { name: 'server', testMatch: '**/*.spec.ts', testIgnore: [INSTALL, FAULTS, ...KIND_LONG, KIND_SHORT] },
    { name: 'faults', testMatch: FAULTS },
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
    // Without one on PATH, Playwright uses its own.
    launchOptions: { executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] },
  },
});
