// It has no dependencies, since `npm start` uses it while they are being installed.
import { buildPostgresImage, KIND_NODE_IMAGE, NODE_IMAGE, pull } from './docker-images.ts';
import type { Flavor } from './flavor.ts';
import { installNodeTools } from './node-tools.ts';
import { PROGRAMS } from './programs.ts';
import type { Report } from './progress.ts';

/** Fetches what a cluster with the example needs, and nothing else, ahead of its start. */
export async function prepareExampleCluster(flavor: Flavor, report: Report, signal?: AbortSignal): Promise<void> {
  const options = { report, signal };
  if (flavor === 'node') return installNodeTools(options, PROGRAMS);
  const images = [KIND_NODE_IMAGE, NODE_IMAGE, ...PROGRAMS.map(({ image }) => image)];
  await Promise.all([buildPostgresImage(options), ...images.map((image) => pull(image, options))]);
}
