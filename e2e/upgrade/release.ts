import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { REPOSITORY } from '@berth/testing';

/** The commit of each release. What it stored must open in today's build. */
export const RELEASES = { '0.1': '97cbf7f', '0.2': '9af654f' };

const CACHE = join(homedir(), '.cache', 'berth', 'releases');

/** Builds a release from the repository's history, once for each machine. */
export async function buildRelease(commit: string): Promise<{ entry: string; crd: string }> {
  const folder = join(CACHE, commit);
  if (!existsSync(folder)) {
    await mkdir(CACHE, { recursive: true });
    const work = await mkdtemp(join(CACHE, 'building-'));
    // As for a tarball. Its `npm test -- build` would also install test tools, and compete for apt's lock.
    const build = 'npm_command=pack node scripts/launch.mjs prepare';
    const script = `git -C "$0" archive "$1" | tar -x && git init -q && ${build}`;
    // npm's own variables would point it at this checkout.
    const env = Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD|NODE_ENV|VITEST)/.test(name)),
    );
    try {
      await promisify(execFile)('bash', ['--norc', '-o', 'pipefail', '-c', script, REPOSITORY, commit], {
        cwd: work,
        env,
      });
      await cp(join(work, 'crd'), join(work, 'apps/web/dist/crd'), { recursive: true });
      await rename(join(work, 'apps/web/dist'), folder);
    } catch (error) {
      // Another process may have finished the same build first.
      if (!existsSync(folder)) throw error;
    } finally {
      await rm(work, { recursive: true });
    }
  }
  return { entry: join(folder, 'start.mjs'), crd: join(folder, 'crd') };
}
