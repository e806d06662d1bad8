import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LocalCluster } from './cluster.ts';
import { type ClusterOptions, type Driver, LocalClusterError } from './driver.ts';
import { chooseFlavor, type Flavor, inspectMachine } from './flavor.ts';
import { lockKeptCluster } from './kept-lock.ts';
import { KindDriver } from './kind-driver.ts';
import { NodeDriver } from './node-driver.ts';
import { isKept, keptFolder, keptPort, stateFolder } from './paths.ts';
import { freePort } from './ports.ts';

const MOST_NODES = 9;

interface State {
  port: number;
  flavor: Flavor;
}

const flavorFile = (port: number): string => join(stateFolder(port), 'flavor');

function driverFor(flavor: Flavor, port: number): Driver {
  return flavor === 'kind' ? new KindDriver(port) : new NodeDriver(port);
}

async function flavorOf(port: number): Promise<Flavor | undefined> {
  const flavor = await readFile(flavorFile(port), 'utf8').catch(() => undefined);
  return flavor === 'kind' || flavor === 'node' ? flavor : undefined;
}

const claimPort = (wanted?: number): Promise<number> =>
  freePort(wanted).catch(() => {
    throw new LocalClusterError(`The local cluster's port ${wanted} is in use.`);
  });

async function makeState({ port: wanted, keep }: ClusterOptions): Promise<State> {
  const flavor = chooseFlavor(await inspectMachine());
  const port = await claimPort(wanted);
  if (isKept(port)) {
    if (!wanted) return makeState({ keep });
    throw new LocalClusterError(`The port ${port} is that of the kept cluster.`);
  }
  await rm(stateFolder(port), { recursive: true, force: true });
  await mkdir(keep ? keptFolder(port) : stateFolder(port), { recursive: true, mode: 0o700 });
  await writeFile(flavorFile(port), flavor);
  return { port, flavor };
}

async function keptCluster(): Promise<State | undefined> {
  const port = keptPort();
  if (!port) return undefined;
  // It has no owner, so Docker has booted it, or it is about to end.
  await (await findCluster(port))?.stop();
  return { port: await claimPort(port), flavor: (await flavorOf(port)) ?? chooseFlavor(await inspectMachine()) };
}

/** Starts a cluster. Unless it is `detached`, it ends with this process, even a killed one. */
export async function startCluster(options: ClusterOptions = {}): Promise<LocalCluster> {
  const { nodes = 1, pods = true } = options;
  if (!Number.isInteger(nodes) || nodes < 1 || nodes > MOST_NODES)
    throw new LocalClusterError(`The number of nodes must be a whole number from 1 to ${MOST_NODES}.`);
  if (nodes > 1 && !pods) throw new LocalClusterError('A cluster without pods has no use for several nodes.');
  const unlock = options.keep ? await lockKeptCluster() : undefined;
  try {
    const { port, flavor } = (options.keep && (await keptCluster())) || (await makeState(options));
    const driver = driverFor(flavor, port);
    const cluster = new LocalCluster(flavor, port, driver, unlock);
    await driver.start(options).catch(async (error: unknown) => {
      if (options.signal?.aborted || (await driver.isRunning())) await cluster.stop();
      options.signal?.throwIfAborted();
      throw error;
    });
    return cluster;
  } catch (error) {
    unlock?.();
    throw error;
  }
}

/** Stops the cluster on this port, whatever state it is in. */
export async function stopCluster(port: number): Promise<void> {
  const flavor = await flavorOf(port);
  if (flavor) await new LocalCluster(flavor, port, driverFor(flavor, port)).stop();
}

/** Whether there was one to delete. */
export async function deleteKeptCluster(): Promise<boolean> {
  const port = keptPort();
  if (!port) return false;
  const unlock = await lockKeptCluster();
  await driverFor((await flavorOf(port)) ?? 'node', port)
    .delete()
    .finally(unlock);
  return true;
}

/** The cluster that runs on this port, if any. */
export async function findCluster(port: number): Promise<LocalCluster | undefined> {
  const flavor = await flavorOf(port);
  if (!flavor) return undefined;
  const driver = driverFor(flavor, port);
  return (await driver.isRunning()) ? new LocalCluster(flavor, port, driver) : undefined;
}
