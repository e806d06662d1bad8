// The entry point of `npm start`, `npm test`, the other tasks and packing. It works in a fresh clone: with an old Node,
// and nothing installed or built.
import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { onNode24, run } from './node-24.mjs';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const [task, ...args] = process.argv.slice(2);
const calledFrom = process.env.INIT_CWD ?? process.cwd();
const stopping = new AbortController();

Object.assign(process.env, { NEXT_TELEMETRY_DISABLED: '1', TURBO_TELEMETRY_DISABLED: '1', CHECKPOINT_DISABLE: '1' });

const fromLocalCluster = (name) => import(`../packages/local-cluster/src/${name}.ts`);

/** Shows a slow step's progress. It goes to standard error, which keeps the output of `npm pack` and `berth` clean. */
async function step(title, file, stepArgs) {
  // The npm that calls this passes its own flags down, and these are not meant for the checkout's install.
  const own = ([name]) => !/^npm_config_(global|location|prefix|local_prefix|omit|dry_run|json)$/i.test(name);
  const env = Object.fromEntries(Object.entries(process.env).filter(own));
  env.PATH = join(ROOT, 'node_modules', '.bin') + delimiter + env.PATH;
  const { withProgress } = await fromLocalCluster('progress');
  const work = promisify(execFile)(file, stepArgs, { cwd: ROOT, env, maxBuffer: Infinity, signal: stopping.signal });
  await withProgress(title, console.error, work).catch((error) => {
    if (stopping.signal.aborted) throw error;
    process.stderr.write(error.stdout + error.stderr);
    throw new Error(`${title} failed.`);
  });
}

const turbo = (title, ...turboArgs) =>
  step(title, 'turbo', ['run', ...turboArgs, '--output-logs=errors-only', '--no-update-notifier']);

async function install() {
  const changedAt = (path) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json')) return;
  await step('Installing dependencies', 'npm', ['install', '--no-save', '--include=dev', '--loglevel=error']);
}

async function build() {
  await install();
  await turbo('Building', 'build');
}

async function checkLocalCluster() {
  await install();
  const code = await run(process.execPath, ['packages/local-cluster/scripts/check.ts'], { cwd: ROOT });
  if (code !== 0) process.exit(code);
}

async function installToolsFor(testStep) {
  const { installTestTools } = await import('./test-tools.ts');
  installTestTools([testStep]);
}

/** The cluster's tools are fetched beside the dependencies, and the cluster starts while the dashboard is built. */
async function startWithLocalCluster() {
  const [{ chooseFlavor, inspectMachine }, { prepareExampleCluster }] = await Promise.all(
    ['flavor', 'prepare'].map(fromLocalCluster),
  );
  const flavor = chooseFlavor(await inspectMachine());
  const command = install().then(() => turbo('Building the command', 'build', '--filter=!@berth/web'));
  const server = command.then(() => turbo('Building the dashboard', 'build', '--filter=@berth/web'));
  // The command reports this failure, when it needs the server.
  server.catch(() => {});
  await Promise.all([command, prepareExampleCluster(flavor, console.error, stopping.signal)]);
  const { main } = await import('../apps/cli/dist/program.cjs');
  process.chdir(calledFrom);
  await main('berth', args, server);
}

/** Whether `berth` will start a local cluster: it is given no subcommand, and no cluster of the user's. */
function startsLocalCluster() {
  if (process.env.BERTH_KUBECONFIG || process.env.BERTH_CONTEXT || /^[^-]/.test(args[0] ?? '')) return false;
  return !args.some((arg) => /^(--kubeconfig|--context|--help|--version|-h|-V)(=|$)/.test(arg));
}

async function kindFaults() {
  await installToolsFor('kind');
  const playwright = ['npx', 'playwright', 'test', '--config=e2e', '--project=faults'];
  return run(process.execPath, ['packages/local-cluster/scripts/cluster.ts', 'with-docker', ...playwright], {
    cwd: ROOT,
  });
}

const TASKS = {
  async start() {
    if (startsLocalCluster()) return startWithLocalCluster();
    await build();
    process.exitCode = await run(process.execPath, [join(ROOT, 'apps/cli/bin/berth.mjs'), ...args], {
      cwd: calledFrom,
    });
  },
  async test() {
    await install();
    await turbo('Generating code', 'generate');
    process.exitCode = await run(process.execPath, [join(ROOT, 'scripts/test.ts'), ...args], { cwd: ROOT });
  },
  async bench() {
    await checkLocalCluster();
    await installToolsFor('bench');
    await build();
    process.exitCode = await run(process.execPath, [join(ROOT, 'e2e/bench/main.ts'), ...args], { cwd: ROOT });
  },
  async faults() {
    await checkLocalCluster();
    await installToolsFor('disruptive');
    await build();
    const env = { ...process.env, BERTH_FAULT_SEEDS: args[0] ?? '1-200' };
    const vitest = ['vitest', 'run', '--project=faults', '--reporter=verbose', ...(args[0] ? ['e2e/faults'] : [])];
    const failed = await run('npx', vitest, { cwd: ROOT, env });
    process.exitCode = failed || (args[0] ? 0 : await kindFaults());
  },
  async cluster() {
    await install();
    const script = join(ROOT, 'packages/local-cluster/scripts/cluster.ts');
    process.exitCode = await run(process.execPath, [script, ...args], { cwd: calledFrom });
  },
  prepare: build,
};

async function runTask() {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort());
  try {
    await TASKS[task]();
  } catch (error) {
    if (!stopping.signal.aborted) console.error(`error: ${error.message}`);
    process.exitCode = stopping.signal.aborted ? 130 : 1;
  } finally {
    // Ends the steps that ran beside a failed one.
    stopping.abort();
  }
}

// npm prepares after every install in a checkout too, but only a tarball or an install from git needs the build.
const isOwnInstall =
  !['pack', 'publish'].includes(process.env.npm_command) && !relative(ROOT, calledFrom).startsWith('..');
if (task !== 'prepare' || !isOwnInstall) await onNode24(runTask);
