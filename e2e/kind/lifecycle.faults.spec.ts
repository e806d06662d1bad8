import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { deleteKeptCluster, stopCluster } from '@berth/local-cluster';
import { eventually, freePort, startCluster } from '@berth/testing';
import { expect, test } from '@playwright/test';
import { execa } from 'execa';

const docker = async (...args: string[]) => (await execa('docker', args)).stdout;
const nodeOf = (port: number) => `berth-${port}-control-plane`;
const stateOf = (node: string) => docker('container', 'list', '--all', '--format={{.State}}', `--filter=name=${node}`);

test('a kept cluster gets over an interrupted first start, an interrupted boot and a restart of Docker', async () => {
  const before = process.env.XDG_STATE_HOME;
  const home = (process.env.XDG_STATE_HOME = await mkdtemp(join(tmpdir(), 'kept-')));
  const port = await freePort();
  const node = nodeOf(port);
  const start = (signal?: AbortSignal) => startCluster({ port, keep: true, testImages: false, revives: true, signal });
  async function interrupt() {
    const stopping = new AbortController();
    const outcome = start(stopping.signal).catch((error) => error);
    await eventually(async () => (await stateOf(node)) === 'running');
    stopping.abort();
    expect(String(await outcome)).toMatch(/abort|cancel/i);
    expect(await stateOf(node)).not.toBe('running');
  }
  try {
    await interrupt();
    let cluster = await start();
    const images = await cluster.inNode('ctr', '--namespace=k8s.io', 'images', 'list', '--quiet');
    expect(images).toContain('localhost/berth-postgres:17');
    expect(images, 'what the example has no use for').not.toMatch(/spilo|nginx|import-/);
    await cluster.kubectl('create', 'namespace', 'kept');
    await expect(start()).rejects.toThrow('The kept cluster is running');
    await expect(deleteKeptCluster()).rejects.toThrow('The kept cluster is running');
    expect(await docker('inspect', '--format={{.HostConfig.RestartPolicy.Name}}', node)).toBe('no');

    // Without an API server, only the interruption can end the wait.
    const manifest = '/etc/kubernetes/manifests/kube-apiserver.yaml';
    await cluster.inNode('mv', manifest, '/root/aside');
    await cluster.stop();
    await interrupt();

    // As Docker does at its own start, with a node that an earlier release made.
    await docker('start', node);
    await docker('exec', node, 'mv', '/root/aside', manifest);
    cluster = await start();
    expect(await cluster.kubectl('get', 'namespaces')).toContain('kept');
    await docker('kill', node);
    await eventually(async () => (await stateOf(node)) === 'running');
    await cluster.stop();
    expect(await stateOf(node)).toBe('exited');
    await docker('start', node);
    expect(await deleteKeptCluster()).toBe(true);
    expect(await stateOf(node)).toBe('');
  } finally {
    await stopCluster(port);
    await execa('docker', ['rm', '--force', '--volumes', node]);
    await rm(home, { recursive: true });
    if (before === undefined) delete process.env.XDG_STATE_HOME;
    else process.env.XDG_STATE_HOME = before;
  }
});

test('a cluster whose node has stopped is deleted all the same', async () => {
  const { port, kubeconfig } = await startCluster({ pods: false });
  await docker('kill', nodeOf(port));
  await stopCluster(port);
  expect([await stateOf(nodeOf(port)), existsSync(dirname(kubeconfig))]).toEqual(['', false]);
});
