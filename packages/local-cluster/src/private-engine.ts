import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, readFile, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { type ClusterOptions, type Command, LocalClusterError } from './driver.ts';
import { installKindTools } from './kind-tools.ts';
import { install, installNodeTools } from './node-tools.ts';
import { CACHE } from './paths.ts';
import { pollUntil } from './poll.ts';
import { PROGRAMS } from './programs.ts';
import { withProgress } from './progress.ts';
import { registryProxy } from './registry-proxy.ts';

const SCRIPTS = join(import.meta.dirname, '../engine');
const ENGINE = join(CACHE, 'engine');

/** A real dockerd with stand-in images, for a machine that has no engine. */
export interface PrivateEngine extends AsyncDisposable {
  /** The command line and the variables under which a program finds this engine, and shares its loopback. */
  inside(...command: string[]): Command & { env: NodeJS.ProcessEnv };
}

/** The one that this machine's npm uses. A login in its URL stays out of the stand-in image. */
async function npmRegistry(): Promise<URL> {
  // `npm config` refuses to run in a workspace.
  const { stdout } = await execa('npm', ['config', 'get', 'registry'], { cwd: join(SCRIPTS, '../../..') });
  const { origin, pathname } = new URL(stdout);
  return new URL(pathname, origin);
}

export async function installEngine(options: ClusterOptions): Promise<void> {
  const step = (title: string, ...args: string[]): Promise<unknown> =>
    install(title, [join(SCRIPTS, 'install.sh'), ...args], options);
  await installNodeTools(options, PROGRAMS);
  await installKindTools(options.report);
  await step('Getting Docker from Debian', 'programs');
  await step("Building a kind node's system from Debian's packages", 'roots');
  const programs = PROGRAMS.map(
    ({ image, package: name, version, binary }) =>
      `${image}=${join(CACHE, 'programs', `${name}-${version}`, 'bin', binary)}`,
  );
  await step('Making the stand-in images', 'images', process.execPath, (await npmRegistry()).href, ...programs);
}

/** The machine's own Docker client, its settings and any cluster outside stay out of it. */
async function clientEnv(folder: string): Promise<NodeJS.ProcessEnv> {
  await mkdir(join(folder, 'bin'));
  await symlink(join(ENGINE, 'debian/usr/bin/docker'), join(folder, 'bin/docker'));
  const config = { cliPluginsExtraDirs: [join(ENGINE, 'debian/usr/libexec/docker/cli-plugins')] };
  await writeFile(join(folder, 'config.json'), JSON.stringify(config));
  const temporary = await mkdtemp(join(folder, 't'));
  // Postgres runs as another user, in a folder of its own below these.
  for (const each of [folder, temporary]) await chmod(each, 0o711);
  return {
    PATH: join(folder, 'bin') + delimiter + process.env.PATH,
    DOCKER_HOST: `unix://${join(folder, 'docker.sock')}`,
    DOCKER_CONFIG: folder,
    DOCKER_CONTEXT: undefined,
    BERTH_KIND_NODE_IMAGE: 'localhost/kind-node:stand-in',
    BERTH_TEST_CLUSTER_PORT: undefined,
    TMPDIR: temporary,
  };
}

/** It ends with this process, even a killed one, and takes all that it holds with it. */
export async function startPrivateEngine(options: ClusterOptions): Promise<PrivateEngine> {
  await installEngine(options);
  await using stack = new AsyncDisposableStack();
  const folder = await mkdtemp(join(tmpdir(), 'berth-engine-'));
  const log = openSync(join(folder, 'log'), 'a');
  const keeper = spawn('bash', [join(SCRIPTS, 'keeper.sh'), folder], {
    env: { ...process.env, CLUSTER_CACHE: CACHE },
    detached: true,
    stdio: ['pipe', log, log],
  });
  closeSync(log);
  const ended = once(keeper, 'exit');
  stack.defer(async () => {
    keeper.stdin?.end();
    await ended;
  });
  const proxy = registryProxy([
    'http://deb.debian.org',
    'http://security.debian.org',
    (await npmRegistry()).origin,
  ]).listen(join(folder, 'proxy.sock'));
  stack.defer(() => proxy.close().closeAllConnections());

  const env = await clientEnv(folder);
  const boot = async (): Promise<void> => {
    const answers = async (): Promise<boolean> => !(await execa('docker', ['info'], { env, reject: false })).failed;
    await pollUntil('dockerd', answers, 60, options.signal).catch(async (error: Error) => {
      const lines = (await readFile(join(folder, 'log'), 'utf8')).trim().split('\n');
      throw new LocalClusterError(`${error.message} ${lines.at(-1)}`);
    });
    const pack = { buffer: { stdout: false }, encoding: 'buffer', cancelSignal: options.signal } as const;
    await execa('tar', ['-C', join(ENGINE, 'layout'), '-c', '.'], pack).pipe('docker', ['load'], { env });
  };
  await withProgress('Starting a private Docker engine, with stand-in images', options.report, boot());
  const net = `--net=/proc/${(await readFile(join(folder, 'engine.pid'), 'utf8')).trim()}/ns/net`;
  const owned = stack.move();
  return {
    inside: (...command) => ({ file: 'nsenter', args: [net, '--', ...command], env }),
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
