import { copyFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';

/** The example's image, with the load generator beside the app. */
export async function loadImage(cluster, tag) {
  const folder = await mkdtemp(join(tmpdir(), 'berth-example-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await execa('node', [join(import.meta.dirname, '../scripts/build.ts'), folder]);
  await copyFile(join(import.meta.dirname, '../test/steady-load.ts'), join(folder, 'steady-load.mts'));
  await cluster.loadImage({ tag, folder, entry: 'shop.mjs' });
}
