// It has no dependencies, since `npm start` uses it while they are being installed.
import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
// oxlint-disable-next-line no-restricted-imports -- no package can be found by its name yet
import { DEFAULT_POSTGRES_IMAGE } from '../../application/src/postgres-image.ts';
import type { ClusterOptions } from './driver.ts';
import { succeeds } from './flavor.ts';
import { awaitStep } from './step.ts';

export const KIND_NODE_IMAGE =
  process.env.BERTH_KIND_NODE_IMAGE ??
  'kindest/node:v1.34.3@sha256:08497ee19eace7b4b5348db5c6a1591d7752b164530a36f855cb0f2bdcbadd48';
export const NODE_IMAGE = 'docker.io/library/node:24-slim';

const DEBIAN_IMAGE = 'docker.io/library/debian:trixie-slim';
// Through the repository's root, so that it also works from the CLI's bundle.
const POSTGRES_SOURCE = join(import.meta.dirname, '../../../images/postgres');

/** An attestation would give an unchanged image a new ID at each build. */
export const BUILD_ENV = { BUILDX_NO_DEFAULT_ATTESTATIONS: '1', BUILDKIT_PROGRESS: 'plain' };

/** `follow` gets each line of the output, and may say how far the work has got. */
async function docker(
  title: string,
  args: string[],
  options: ClusterOptions,
  follow: (line: string) => string | undefined,
): Promise<void> {
  const work = promisify(execFile)('docker', args, {
    env: { ...process.env, ...BUILD_ENV },
    maxBuffer: Infinity,
    signal: options.signal,
  });
  let detail: string | undefined;
  for (const input of [work.child.stdout, work.child.stderr])
    if (input) createInterface({ input }).on('line', (line) => (detail = follow(line) ?? detail));
  await awaitStep(title, work, options, () => detail);
}

/** Docker counts bytes only for a terminal. */
export function countLayers(): (line: string) => string | undefined {
  const layers = new Map<string, boolean>();
  return (line) => {
    const [, id, state] = /^([0-9a-f]{12}): (.*)/.exec(line) ?? [];
    if (!id || !state) return undefined;
    layers.set(id, layers.get(id) || /complete|exists/.test(state));
    return `${[...layers.values()].filter(Boolean).length} of ${layers.size} layers`;
  };
}

function packageStep(line: string): string | undefined {
  const fetched = /Get:\d+ .* (\S+) (?:all|amd64|arm64) \S+ \[/.exec(line)?.[1];
  return /(?:Unpacking|Setting up) \S+/.exec(line)?.[0].toLowerCase() ?? (fetched && `getting ${fetched}`);
}

/** The engine keeps it between clusters, so it is fetched once. */
export async function pull(image: string, options: ClusterOptions): Promise<void> {
  if (await succeeds('docker', 'image', 'inspect', image)) return;
  await docker(`Pulling ${image.replace(/@.*/, '')}`, ['pull', image], options, countLayers());
}

/** Unless the engine has one from the same source. Returns its name. */
export async function buildPostgresImage(options: ClusterOptions): Promise<string> {
  const files = readdirSync(POSTGRES_SOURCE).map((name) => readFileSync(join(POSTGRES_SOURCE, name)));
  const label = `io.delivion.source=${hash('sha256', Buffer.concat(files))}`;
  const find = ['image', 'list', '--quiet', `--filter=label=${label}`, DEFAULT_POSTGRES_IMAGE];
  if ((await promisify(execFile)('docker', find)).stdout) return DEFAULT_POSTGRES_IMAGE;
  await pull(DEBIAN_IMAGE, options);
  await docker(
    "Building Berth's Postgres image",
    ['build', '--tag', DEFAULT_POSTGRES_IMAGE, '--label', label, POSTGRES_SOURCE],
    options,
    packageStep,
  );
  return DEFAULT_POSTGRES_IMAGE;
}
