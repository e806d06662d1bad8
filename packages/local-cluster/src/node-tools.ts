// It has no dependencies, since `npm start` uses it while they are being installed.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { ClusterOptions, Program } from './driver.ts';
import { CACHE } from './paths.ts';
import { awaitStep } from './step.ts';

// Resolved through the repository's root, so that it also works from the CLI's bundle, which is equally deep below it.
export const script = (name: string): string => join(import.meta.dirname, '../../../packages/local-cluster/node', name);

const INSTALL = script('install.sh');

/** `args` begin with a script that installs something into the cache. */
export function install(title: string, args: string[], options: ClusterOptions): Promise<unknown> {
  const env = { ...process.env, CLUSTER_CACHE: CACHE };
  return awaitStep(title, promisify(execFile)('bash', args, { env, signal: options.signal }), options);
}

export const installProgram = ({ package: name, version }: Program, options: ClusterOptions = {}): Promise<unknown> =>
  install(`Getting ${name} from conda-forge`, [INSTALL, 'program', name, version], options);

/** Installs what the Docker-less node lacks, from conda-forge and from Debian at the same time. */
export async function installNodeTools(options: ClusterOptions, programs: Program[] = []): Promise<void> {
  const fromCondaForge = async (): Promise<void> => {
    await install('Getting Kubernetes from conda-forge', [INSTALL, 'kubernetes'], options);
    for (const program of programs) await installProgram(program, options);
  };
  const fromDebian = async (): Promise<void> => {
    await install('Getting the container runtime from Debian', [INSTALL, 'runtime'], options);
    if (options.pods !== false)
      await install("Building the images from Debian's packages", [INSTALL, 'images'], options);
  };
  await Promise.all([fromCondaForge(), fromDebian()]);
}
