// `npm run bench`, or some parts of it: `npm run bench -- reaction scale`. Each file begins with its method.
//
// A floor is the same work without Berth and with nothing to decide: a script, or minimal-operator.ts.
import { availableParallelism } from 'node:os';
import { churn } from './churn.ts';
import { commands, transfers } from './commands.ts';
import { database } from './database.ts';
import { withBenchEnv } from './environment.ts';
import { interfaces } from './interfaces.ts';
import { limits } from './limits.ts';
import { nodes, standbyNodes } from './nodes.ts';
import { previews } from './previews.ts';
import { reaction } from './reaction.ts';
import { realisticBurst, realisticMemory } from './realistic.ts';
import { clusterLoss, largeRestore, seededRestores } from './recovery.ts';
import { pages, scale } from './scale.ts';
import { badReleases } from './traffic.ts';
import { largeProof, seededUpgrades } from './upgrades.ts';
import { volumes } from './volumes.ts';
import { wal } from './wal.ts';

const PARTS: Record<string, () => Promise<void>> = {
  reaction: () => withBenchEnv({ pods: false }, reaction),
  commands: () => withBenchEnv({ pods: true }, commands),
  transfers: () => withBenchEnv({ pods: true }, transfers),
  interfaces: () => withBenchEnv({ pods: true }, interfaces),
  volumes: () => withBenchEnv({ pods: true }, volumes),
  scale: () => withBenchEnv({ pods: false }, scale),
  pages: () => withBenchEnv({ pods: false }, pages),
  realistic: realisticBurst,
  'realistic-memory': () => withBenchEnv({ pods: false }, realisticMemory),
  limits: () => withBenchEnv({ pods: false }, limits),
  database: () => withBenchEnv({ pods: true }, database),
  nodes: () => withBenchEnv({ pods: true, nodes: 3 }, nodes),
  standby: () => withBenchEnv({ pods: true, nodes: 3 }, standbyNodes),
  restores: () => withBenchEnv({ pods: true }, seededRestores),
  loss: () => withBenchEnv({ pods: true }, clusterLoss),
  gigabyte: () => withBenchEnv({ pods: true }, largeRestore),
  wal,
  traffic: () => withBenchEnv({ pods: true }, badReleases),
  previews: () => withBenchEnv({ pods: true }, previews),
  upgrades: () => withBenchEnv({ pods: true }, seededUpgrades),
  proof: () => withBenchEnv({ pods: true }, largeProof),
  churn: () => withBenchEnv({ pods: false }, churn),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!chosen.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`The parts are: ${Object.keys(PARTS).join(', ')}.`);
  process.exit(1);
}
console.log(`${availableParallelism()} cores, Node ${process.version}`);
for (const name of chosen) {
  console.log(`\n== ${name}`);
  await PARTS[name]();
}
