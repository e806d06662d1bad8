// Keeps a local cluster running between test runs: eval "$(npm run -s cluster -- up)"
import { Command, InvalidArgumentError, Option } from 'commander';
import { findCluster, LocalClusterError, startCluster, stopCluster } from '../src/index.ts';
import { kubeconfigPort, load } from './load.ts';
import { withDocker } from './with-docker.ts';

const DEFAULT_PORT = 16443;

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) < 1 || Number(text) > 65_535)
    throw new InvalidArgumentError('A port is a number from 1 to 65535.');
  return Number(text);
}

const portOption = (preset = DEFAULT_PORT): Option =>
  new Option('--port <port>', "the API server's port, which names the cluster").argParser(parsePort).default(preset);
const sharedPort = (): Option => portOption().env('BERTH_TEST_CLUSTER_PORT');

const stopping = new AbortController();
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stopping.abort());
const { signal } = stopping;

const program = new Command('npm run cluster --')
  .description('Keeps a local cluster running between test runs.')
  .enablePositionalOptions();

program
  .command('up')
  .description('start it, and print the variables that name it')
  .addOption(sharedPort())
  .option('--nodes <count>', 'how many nodes run pods', Number)
  .option('--no-pods', 'the control plane alone')
  .action(async ({ port, nodes, pods }: { port: number; nodes?: number; pods: boolean }) => {
    const running = await findCluster(port);
    if (running && nodes !== undefined && nodes !== ((await running.workers()).length || 1))
      throw new LocalClusterError(`The cluster on port ${port} has another number of nodes. Take it down first.`);
    const { env } =
      running ?? (await startCluster({ port, nodes, pods, detached: true, report: console.error, signal }));
    console.log(`export BERTH_TEST_CLUSTER_PORT=${port} KUBECONFIG='${env.KUBECONFIG}' PATH='${env.PATH}'`);
  });

program
  .command('down')
  .description('delete it, running or not')
  .addOption(sharedPort())
  .action(({ port }: { port: number }) => stopCluster(port));

program
  .command('load')
  .description('put an image on every node')
  .argument('<source>', 'an archive, or an image in the Docker engine')
  .option('--as <name>', 'a further name for it')
  .addOption(kubeconfigPort() ? portOption(kubeconfigPort()) : sharedPort())
  .action((source: string, { as, port }: { as?: string; port: number }) => load({ source, as }, port));

program
  .command('with-docker')
  .description('run a command whose clusters are kind, on a private engine if none answers')
  .argument('<command...>')
  .passThroughOptions()
  .action(async (command: string[]) => {
    process.exitCode = await withDocker(command, signal);
  });

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof LocalClusterError || signal.aborted)) throw error;
  if (!signal.aborted) console.error((error as Error).message);
  process.exitCode = signal.aborted ? 130 : 1;
}
