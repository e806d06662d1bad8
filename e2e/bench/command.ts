import { join } from 'node:path';
import { REPOSITORY } from '@berth/testing';
import { execa, type Options } from 'execa';
import type { BenchEnv } from './environment.ts';
import { percentile, report, round, timed } from './figures.ts';

export type Run = (words: string[], options?: Options) => Promise<{ stderr?: unknown }>;

/** The built `berth`, and kubectl, in the benchmark's namespace. Their output is discarded, unless the options say where it goes. */
export function programsOf({ cluster, ns }: Pick<BenchEnv, 'cluster' | 'ns'>): { berth: Run; kubectl: Run } {
  const program =
    (file: string, ...first: string[]): Run =>
    (words, options) =>
      execa(file, [...first, ...words], {
        stdin: 'ignore',
        stdout: 'ignore',
        ...options,
        env: { ...cluster.env, ...options?.env },
      });
  return {
    berth: program(process.execPath, join(REPOSITORY, 'apps/cli/bin/kubectl-berth.mjs'), '-n', ns.name),
    kubectl: program('kubectl', '-n', ns.name),
  };
}

interface Comparison {
  rounds: number;
  /** Berth's time, as a multiple of the other's. */
  most?: number;
  /** Runs before each of the two, and isn't timed. */
  before?: () => Promise<unknown>;
  ours: () => Promise<unknown>;
  theirs: () => Promise<unknown>;
}

/** The two take turns, so that both meet the same load. It reports their medians. */
export async function compare(name: string, { rounds, most, before, ours, theirs }: Comparison): Promise<void> {
  const [own, other]: number[][] = [[], []];
  for (let turn = 0; turn < rounds; turn++) {
    await before?.();
    other.push(await timed(theirs));
    await before?.();
    own.push(await timed(ours));
  }
  const [ms, otherMs] = [percentile(own, 0.5), percentile(other, 0.5)];
  report(`${name}: ${round(ms)} ms, beside ${round(otherMs)} ms`, ms / otherMs, 'times', most);
}
