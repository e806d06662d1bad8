import { readFile, writeFile } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { listen } from '@berth/testing';
import type { Page } from '@playwright/test';
import { application, field, health, openSection, openTab, pathOf, rows } from '../fixtures/dashboard.ts';
import { clusterTest, expect, expectAccessible, test } from '../fixtures/test.ts';

/** A TCP relay to a port of this machine, which can be cut and mended. */
async function relayTo(port: number) {
  const sockets = new Set<Socket>();
  const streams = new Set<Socket>();
  let isCut = false;
  const server = createServer((client) => {
    if (isCut) return void client.destroy();
    const upstream = connect(port, '127.0.0.1');
    for (const socket of [client, upstream]) sockets.add(socket.on('error', () => {}));
    client.pipe(upstream).pipe(client);
    client.on('close', () => upstream.destroy());
    client.on(
      'data',
      (request) => /^GET \S*(trpc\/live|application\.logs)/.test(String(request)) && streams.add(client),
    );
  }).unref();
  return {
    port: await listen(server),
    mend: () => (isCut = false),
    /** As a load balancer does at its time limit. */
    endStreams() {
      for (const socket of streams) socket.destroy();
    },
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** The URLs of the page's open live streams. */
function trackStreams(page: Page) {
  const streams = new Set<{ url(): string }>();
  page.on('request', (request) => request.resourceType() === 'eventsource' && streams.add(request));
  page.on('requestfailed', (request) => streams.delete(request));
  return () => [...streams].map((request) => decodeURIComponent(request.url()));
}

const RECORD_FLASHES = `window.flashes = [];
  new MutationObserver(() => flashes.push(...(document.body?.innerText.match(/is lost|Not live|Not following|has ended/g) ?? [])))
    .observe(document, { subtree: true, childList: true, characterData: true })`;

test('a stream that the page itself closes is no outage, and stays closed', async ({ page, ns }) => {
  const streams = trackStreams(page);
  const setHidden = (value: boolean) =>
    page.evaluate(`Object.defineProperty(document, 'hidden', { value: ${value}, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'))`);
  await page.addInitScript(RECORD_FLASHES);
  await ns.apply(application('shopfront', { replicas: 0 }));
  await page.goto('/');
  await expect.poll(streams).toEqual([expect.stringContaining('"sort"')]);

  // More searches than a browser has connections for one host.
  for (const search of ['s', 'sh', 'sho', 'shop', 'shopf', 'shopfr', 'shopfro']) {
    // A stream is treated differently once it is older than the shortest that counts as healthy.
    if (search.length % 2 === 0) await page.waitForTimeout(1100);
    await field(page, 'Search applications').fill(search);
    await expect.poll(streams).toEqual([expect.stringContaining(`"search":"${search}"`)]);
  }
  await setHidden(true);
  await expect.poll(streams).toEqual([]);
  await ns.apply(application('shopfront-two', { replicas: 0 }));
  await setHidden(false);
  await expect(rows(page, 'Applications')).toHaveCount(2);
  expect(streams()).toHaveLength(1);
  expect(await page.evaluate('flashes')).toEqual([]);
});

test('a lost server is shown, and the page catches up by itself, on one stream', async ({
  page,
  ns,
  berth,
  expectedErrors,
}) => {
  expectedErrors.push(/net::ERR_/);
  const streams = trackStreams(page);
  await ns.apply(application('before', { replicas: 0 }));
  await page.goto('/');
  await expect(field(page, 'Connection')).toHaveText(/Live$/);
  await expect(rows(page, 'Applications')).toHaveText([/before/]);

  await berth.stop('SIGKILL');
  await expect(page.getByText('The connection to Berth is lost')).toBeVisible();
  await expect(field(page, 'Connection')).toHaveText(/Not live$/);
  await expectAccessible(page);
  await ns.apply(application('during', { replicas: 0 }));

  await berth.start();
  await expect(rows(page, 'Applications')).toHaveText([/before/, /during/]);
  await expect(page.getByRole('main').getByRole('alert')).toHaveCount(0);
  expect(streams()).toHaveLength(1);
});

clusterTest(
  'a lost cluster is shown, and the page catches up by itself',
  async ({ page, ns, cluster, startBerth }, testInfo) => {
    const relay = await relayTo(cluster.port);
    const kubeconfig = testInfo.outputPath('kubeconfig');
    await writeFile(
      kubeconfig,
      (await readFile(cluster.kubeconfig, 'utf8')).replace(`:${cluster.port}`, `:${relay.port}`),
    );
    const berth = await startBerth({ BERTH_KUBECONFIG: kubeconfig });
    await page.goto(`${berth.url}/?token=${berth.env.BERTH_LOCAL_TOKEN}`);
    await expect(field(page, 'Connection')).toHaveText(/Live$/);

    relay.cut();
    await expect(page.getByText("Berth can't reach the cluster", { exact: true })).toBeVisible();
    await expect(field(page, 'Connection')).toHaveText(/Not live$/);
    await ns.apply(application('during', { replicas: 0 }));

    relay.mend();
    await expect(rows(page, 'Applications')).toHaveText([/during.*Ready/]);
    await expect(field(page, 'Connection')).toHaveText(/Live$/);
    // Its server was started after the page, so it would be stopped under it.
    await page.close();
  },
);

test('streams that a load balancer ends go on unseen', async ({ page, ns, berth, expectedErrors }) => {
  expectedErrors.push(/net::ERR_/);
  const relay = await relayTo(Number(berth.env.BERTH_PORT));
  const say = (text: string) => ns.exec('deployment/shop', 'sh', '-c', `echo ${text} > /proc/1/fd/1`);
  await ns.apply(application('shop'));
  await page.goto(`http://127.0.0.1:${relay.port}${pathOf(ns, 'shop')}`);
  await expect(health(page)).toHaveText('Ready');
  await openTab(page, 'Logs');
  await say('before-the-cut');
  await expect(page.getByRole('log')).toContainText('before-the-cut');
  await page.evaluate(RECORD_FLASHES);
  // Longer than the shortest stream that counts as healthy.
  await page.waitForTimeout(1100);

  const reopened = [/trpc\/live/, /application\.logs.*since/].map((url) => page.waitForResponse(url));
  relay.endStreams();
  await Promise.all(reopened);
  await say('after-the-cut');
  await expect(page.getByRole('log')).toContainText('after-the-cut');
  await expect(page.getByText('before-the-cut')).toHaveCount(1);
  expect(await page.evaluate('flashes')).toEqual([]);
});

test('a failing history store is shown, while Applications go on', async ({ page, ns, berth }) => {
  await page.goto('/history');
  await expect(page.getByText('Nothing has happened yet')).toBeVisible();
  await openSection(page, 'Applications');
  const locker = new DatabaseSync(join(berth.env.BERTH_DATA_DIR ?? '', 'history.db'), { timeout: 30_000 });
  locker.exec('BEGIN EXCLUSIVE');

  await ns.apply(application('shop', { replicas: 0 }));
  await expect(page.getByText('The history store is failing')).toBeVisible();
  await expect(rows(page, 'Applications')).toHaveText([/shop.*Ready/]);

  locker.close();
  await expect(page.getByText('The history store is failing')).toBeHidden();
  await openSection(page, 'History');
  await expect(field(page, 'History')).toContainText('Created');
});
