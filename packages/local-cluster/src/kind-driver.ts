import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { isIPv4, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { ExecaError, execa } from 'execa';
import { KIND_NODE_IMAGE, pull } from './docker-images.ts';
import {
  type ClusterOptions,
  type Command,
  type Driver,
  LocalClusterError,
  type NodeImage,
  type Program,
} from './driver.ts';
import { succeeds } from './flavor.ts';
import { bridgeFromKind } from './kind-bridge.ts';
import { kindConfig } from './kind-config.ts';
import { buildNodeImage, copyToNodes, fetchPodImages } from './kind-images.ts';
import { reviveNode } from './kind-revival.ts';
import { installKindTools } from './kind-tools.ts';
import { clusterEnv, stateFolder } from './paths.ts';
import { pollUntil } from './poll.ts';
import { withProgress } from './progress.ts';

/** As on the Docker-less node, a claim may be expanded, and a volume follows fsGroup, which a hostPath does not. */
const STORAGE = { allowVolumeExpansion: true, metadata: { annotations: { defaultVolumeType: 'local' } } };

/** What Docker or kind said, without a stack trace. */
function explain(error: unknown): never {
  if (!(error instanceof ExecaError)) throw error;
  const lines = String(error.stderr ?? '')
    .trim()
    .split('\n');
  const cause = lines.find((line) => /^error/i.test(line)) ?? lines.at(-1);
  throw new LocalClusterError(`${error.command.split(' ', 2).join(' ')} failed: ${cause || error.shortMessage}`);
}

export class KindDriver implements Driver {
  readonly #port: number;
  readonly #name: string;
  readonly #container: string;
  #watcher?: ChildProcess;
  #endRevival?: () => Promise<void>;

  constructor(port: number) {
    this.#port = port;
    this.#name = `berth-${port}`;
    this.#container = `${this.#name}-control-plane`;
  }

  async start(options: ClusterOptions): Promise<void> {
    const { detached = false, keep = false, pods = true, report, signal } = options;
    await installKindTools(report);
    if (!detached) this.#endWithThisProcess(keep);
    await pull(KIND_NODE_IMAGE, options);
    // Both end before a failure of either is acted on.
    const [images, nodes] = [
      pods ? fetchPodImages(options) : undefined,
      withProgress('Starting the local cluster, with kind', report, this.#startNodes(options).catch(explain)),
    ];
    await Promise.allSettled([images, nodes]);
    await nodes;
    if (images) await withProgress('Copying images to the cluster', report, this.#copy(await images, signal));
    if (options.revives) this.#endRevival = reviveNode(this.#container, report);
  }

  async #startNodes(options: ClusterOptions): Promise<void> {
    const isWhole = options.keep && !existsSync(this.#path('creating')) && (await this.#nodes()).length > 0;
    await (isWhole ? this.#boot(options) : this.#create(options));
    // Otherwise Docker boots even a stopped node whenever it starts itself (kind#3428).
    await execa('docker', ['update', '--restart=no', ...(await this.#nodes())]);
  }

  async #boot({ signal }: ClusterOptions): Promise<void> {
    await execa('docker', ['start', this.#container], { cancelSignal: signal });
    const options = { env: clusterEnv(this.#port), reject: false, cancelSignal: signal };
    const isReady = async (): Promise<boolean> => !(await execa('kubectl', ['get', '--raw=/readyz'], options)).failed;
    await pollUntil('the API server', isReady, 180, signal);
  }

  /** An interrupted one leaves the file `creating`, and is not taken for a cluster. */
  async #create({ nodes, apiServerArgs = [], signal }: ClusterOptions): Promise<void> {
    const options = { env: clusterEnv(this.#port), cancelSignal: signal };
    await writeFile(this.#path('creating'), '');
    await execa('kind', ['delete', 'cluster', '--name', this.#name], options);
    for (const name of ['images', 'set-up.json']) await rm(this.#path(name), { recursive: true, force: true });
    const config = kindConfig(this.#port, apiServerArgs, nodes);
    const create = execa('kind', ['create', 'cluster', '--name', this.#name, '--config', '-', '--wait', '5m'], {
      env: options.env,
      input: JSON.stringify(config),
      detached: true,
    });
    // Docker would finish a node that nobody then deletes. So Ctrl-C doesn't reach kind, which is ended once all exist.
    const ended = new AbortController();
    const mayEnd = async (): Promise<boolean> =>
      !!signal?.aborted && (await this.#nodes()).length === config.nodes.length;
    pollUntil('a Ctrl-C', mayEnd, Infinity, ended.signal).then(
      () => create.kill(),
      () => {},
    );
    await create.finally(() => ended.abort());
    await execa('kubectl', ['patch', 'storageclass', 'standard', '-p', JSON.stringify(STORAGE)], options);
    await rm(this.#path('creating'));
  }

  async halt(): Promise<void> {
    await this.#endRevival?.();
    const nodes = await this.#nodes().catch(explain);
    if (nodes.length > 0) await execa('docker', ['stop', ...nodes]).catch(explain);
    // It would stop the node again, under whoever has started it next.
    this.#watcher?.kill();
  }

  async delete(): Promise<void> {
    await this.#endRevival?.();
    await execa('kind', ['delete', 'cluster', '--name', this.#name], { env: clusterEnv(this.#port) }).catch(explain);
    await rm(stateFolder(this.#port), { recursive: true, force: true });
    this.#watcher?.kill();
  }

  isRunning(): Promise<boolean> {
    return succeeds('docker', 'exec', this.#container, 'true');
  }

  inNode(...command: string[]): Promise<Command> {
    return this.inNamedNode(this.#container, ...command);
  }

  /** kind names a node after its container. */
  async inNamedNode(name: string, ...command: string[]): Promise<Command> {
    return { file: 'docker', args: ['exec', '--interactive', name, ...command] };
  }

  async powerOff(name: string): Promise<() => Promise<void>> {
    await execa('docker', ['kill', name]);
    return async () => {
      await execa('docker', ['start', name]);
    };
  }

  async loadImage(image: NodeImage): Promise<void> {
    await buildNodeImage(image).catch(explain);
    await this.#copy([image.tag]);
  }

  async loadProgram({ image }: Program): Promise<void> {
    await pull(image, {});
    await this.#copy([image]);
  }

  async bridge(port: number, relay: Server): Promise<() => Promise<void>> {
    return bridgeFromKind({ container: this.#container, gateway: await this.#network('Gateway') }, port, relay);
  }

  address(): Promise<string> {
    return this.#network('IPAddress');
  }

  #path(name: string): string {
    return join(stateFolder(this.#port), name);
  }

  async #nodes(): Promise<string[]> {
    const list = [
      'container',
      'list',
      '--all',
      '--format={{.Names}}',
      `--filter=label=io.x-k8s.kind.cluster=${this.#name}`,
    ];
    return (await execa('docker', list, { lines: true })).stdout;
  }

  /** To the nodes that run pods. */
  async #copy(images: string[], signal?: AbortSignal): Promise<void> {
    const nodes = await this.#nodes();
    const hosts = nodes.length > 1 ? nodes.filter((name) => name !== this.#container) : nodes;
    await copyToNodes(hosts, images, this.#path('images'), signal).catch(explain);
  }

  async #network(field: 'IPAddress' | 'Gateway'): Promise<string> {
    const format = `{{.NetworkSettings.Networks.kind.${field}}}`;
    const { stdout } = await execa('docker', ['inspect', '--format', format, this.#container]);
    if (!isIPv4(stdout)) throw new LocalClusterError("Docker's network 'kind' has no IPv4 address.");
    return stdout;
  }

  /** The watcher's stdin closes however this process dies. `delete` removes the folder, which cancels the watch. */
  #endWithThisProcess(keep: boolean): void {
    const end = keep ? 'docker stop "$0-control-plane"' : 'kind delete cluster --name "$0" && rm -rf "$1"';
    const watch = `read -r _; [ -d "$1" ] && ${end}`;
    this.#watcher = spawn('sh', ['-c', watch, this.#name, stateFolder(this.#port)], {
      env: { ...process.env, ...clusterEnv(this.#port) },
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.#watcher.unref();
    (this.#watcher.stdin as Socket).unref();
  }
}
