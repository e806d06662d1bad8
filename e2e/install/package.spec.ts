import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { findCluster } from '@berth/local-cluster';
import { eventually, freePort, REPOSITORY, TestNamespace } from '@berth/testing';
import { expect, clusterTest as test } from '../fixtures/test.ts';
import { runCommand } from './command.ts';
import { inApp, query, shop, sql } from './main-job.ts';
import { followTutorial } from './tutorial.ts';

test('the tarball, outside the checkout, gives a berth command that runs the main job and the tutorial, and stops cleanly', async ({
  page,
  source,
}) => {
  test.setTimeout(900_000);
  const folder = await mkdtemp(join(tmpdir(), 'berth-package-'));
  const output = async (file: string, ...args: string[]) =>
    (await promisify(execFile)(file, args, { cwd: folder })).stdout.trim();
  const bin = (name: string) => join(folder, 'bin', name);
  const userConfig = join(folder, 'kubeconfig');
  await writeFile(userConfig, 'current-context: mine\n');

  // Without scripts, it packs the build that the other tests run.
  const tarball = await output('npm', 'pack', REPOSITORY, '--ignore-scripts', '--loglevel=error');
  await output('npm', 'install', '--global', '--offline', `--prefix=${folder}`, `./${tarball}`);
  const { version } = JSON.parse(await readFile(join(REPOSITORY, 'package.json'), 'utf8'));
  expect(await output(bin('berth'), '--version')).toBe(version);
  expect(await output(bin('berth'), '--help')).toContain('--allow-sources');
  expect(await output(bin('kubectl-berth'), 'man')).toContain('externalsecret');

  const run = runCommand(bin('berth'), ['--port', String(await freePort())], { KUBECONFIG: userConfig }, folder);
  try {
    const { printed, url, token } = await run.dashboard();
    const [, kubeconfig = '', port] = /KUBECONFIG=(\S+-(\d+)\/kubeconfig)/.exec(run.output) ?? [];
    const cluster = await findCluster(Number(port));
    if (!cluster) throw new Error(`No cluster in:\n${run.output}`);
    // It mostly waits, so it runs beside the rest.
    const tutorial = followTutorial({ ...cluster.env, PATH: bin('') + delimiter + cluster.env.PATH }, folder);
    tutorial.catch(() => {});
    const ns = await TestNamespace.create(cluster);
    await ns.apply(shop({ database: true, externalsecret: source.url }, 'orders', 'localhost/berth-postgres:17'));
    await ns.condition('application', 'orders', 'Ready');
    expect(await inApp(ns, 'echo $API_KEY', 'orders')).toBe('k-123456');
    expect(await sql(ns, 'create table t as select 1 as n; select n from t', 'orders')).toBe('1');

    await cluster.kubectl('wait', '--for=condition=Ready', 'application/shop', '--timeout=180s');
    await eventually(async () => (await query(url, token, 'history.list', { name: 'orders' })).items.length > 0);
    await page.goto(printed);
    await expect(page.getByText('Example shop')).toBeVisible();
    await page.getByText('Example shop').click();
    const visit = page.getByRole('link', { name: 'Visit' });
    await expect(visit).toHaveAttribute('href', /^http:\/\/shop\.localhost:\d+$/);
    const [site] = await Promise.all([page.waitForEvent('popup'), visit.click()]);
    // Traefik may learn of the example's pods a moment after Berth has.
    await eventually(async () => (await site.reload())?.ok() === true);
    await expect(site.getByText('Hello from Berth')).toBeVisible();
    await site.getByLabel('Item').fill('<b>Tea</b>');
    await site.getByRole('button', { name: 'Order' }).click();
    await expect(site.getByRole('cell', { name: '<b>Tea</b>' })).toBeVisible();
    await eventually(async () => (await site.reload(), site.getByRole('cell', { name: 'Receipt' }).isVisible()));
    await page.goto('about:blank');

    // The example can be restored as it comes.
    const berth = (...args: string[]) => output(bin('berth'), '--kubeconfig', kubeconfig, ...args);
    const psql = (statement: string) =>
      eventually(() => cluster.kubectl('exec', 'shop-db-0', '--', 'psql', 'shop-db', '-XAtc', statement));
    const time = (await psql('SELECT now()')).trim();
    await psql('DELETE FROM orders');
    expect(await berth('db', 'restore', 'shop', time)).toMatch(/^Restored the data as of/);
    expect(await psql('SELECT item FROM orders')).toContain('<b>Tea</b>');
    await tutorial;

    run.signal('SIGINT');
    expect(await run.ended).toBe(0);
    expect(existsSync(kubeconfig)).toBe(false);
    await Promise.all([freePort(Number(port)), freePort(Number(new URL(url).port))]);
    expect(await readFile(userConfig, 'utf8')).toBe('current-context: mine\n');
  } finally {
    run.signal('SIGINT');
    await run.ended;
    await rm(folder, { recursive: true });
  }
});
