import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { execa, execaSync } from 'execa';
import { afterAll, expect } from 'vitest';
import { eventually } from './eventually.ts';
import { REPOSITORY } from './shared-cluster.ts';
import { test } from './vitest.ts';

const home = mkdtempSync(join(tmpdir(), 'berth-load-'));
afterAll(() => rmSync(home, { recursive: true }));

const ARCH = process.arch === 'x64' ? 'amd64' : process.arch;
const digestOf = (content) => `sha256:${createHash('sha256').update(content).digest('hex')}`;

function tarOf(files, links = {}) {
  const folder = mkdtempSync(join(home, 'tar-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(folder, path));
  execaSync('tar', ['-C', folder, '-cf', `${folder}.tar`, ...Object.keys({ ...files, ...links })]);
  return readFileSync(`${folder}.tar`);
}

/** An image that prints `text`. To stay small it has no programs: its pod mounts the node's /usr. */
function imageOf(text, architecture = ARCH) {
  const layer = tarOf({ text }, { lib: 'usr/lib', lib64: 'usr/lib64' });
  const rootfs = { type: 'layers', diff_ids: [digestOf(layer)] };
  return {
    layer,
    config: JSON.stringify({ architecture, os: 'linux', config: { Cmd: ['/usr/bin/cat', '/text'] }, rootfs }),
  };
}

function dockerArchive({ layer, config }, ...tagsOfImages) {
  const manifest = tagsOfImages.map((RepoTags) => ({ Config: 'config.json', Layers: ['layer.tar'], RepoTags }));
  return tarOf({ 'manifest.json': JSON.stringify(manifest), 'config.json': config, 'layer.tar': layer });
}

function ociArchive({ layer, config }, ref) {
  const files = { 'oci-layout': '{"imageLayoutVersion":"1.0.0"}' };
  const blob = (type, content) => {
    files[`blobs/${digestOf(content).replace(':', '/')}`] = content;
    return { mediaType: `application/vnd.oci.image.${type}`, digest: digestOf(content), size: content.length };
  };
  const manifest = { schemaVersion: 2, config: blob('config.v1+json', config), layers: [blob('layer.v1.tar', layer)] };
  const annotations = { 'org.opencontainers.image.ref.name': ref };
  const manifests = [{ ...blob('manifest.v1+json', JSON.stringify(manifest)), annotations }];
  return tarOf({ ...files, 'index.json': JSON.stringify({ schemaVersion: 2, manifests }) });
}

function file(name, content, mode = 0o644) {
  writeFileSync(join(home, name), content, { mode });
  return name;
}

/** As after `npm start`: only KUBECONFIG tells which cluster. A script stands in for Docker's client. */
async function load(cluster, ...args) {
  const bin = mkdtempSync(join(home, 'bin-'));
  const docker = `#!/bin/sh
    [ "$1" = info ] && exec test -e ${home}/engine
    [ "$1" = save ] && exec cp "${home}/saved-$4" "$3"
    PATH=\${PATH#*:} exec docker "$@"`;
  writeFileSync(join(bin, 'docker'), docker, { mode: 0o755 });
  const env = {
    KUBECONFIG: cluster.kubeconfig,
    BERTH_TEST_CLUSTER_PORT: undefined,
    INIT_CWD: home,
    PATH: bin + delimiter + process.env.PATH,
  };
  const command = [join(REPOSITORY, 'scripts/launch.mjs'), 'cluster', 'load', ...args];
  const { exitCode, all } = await execa('node', command, { env, all: true, reject: false });
  return `${exitCode}: ${all}`;
}

async function outputOf(ns, image) {
  const container = {
    name: 'cat',
    image,
    imagePullPolicy: 'Never',
    volumeMounts: [{ name: 'usr', mountPath: '/usr', readOnly: true }],
  };
  const spec = {
    restartPolicy: 'Never',
    containers: [container],
    volumes: [{ name: 'usr', hostPath: { path: '/usr' } }],
  };
  const { metadata } = await ns.create({ apiVersion: 'v1', kind: 'Pod', metadata: { generateName: 'cat-' }, spec });
  await eventually(async () =>
    expect((await ns.get('pod', metadata.name)).status).toMatchObject({ phase: 'Succeeded' }),
  );
  return ns.kubectl('logs', metadata.name);
}

test('pods run an image from each kind of archive, and from the Docker engine', async ({
  cluster,
  ns,
  onTestFinished,
}) => {
  const name = (tag) => `${ns.name}:${tag}`;
  file('engine', '');
  onTestFinished(() => rmSync(join(home, 'engine')));
  file(`saved-${name('engine')}`, dockerArchive(imageOf('engine'), [name('engine')]));
  const sources = {
    docker: [file('docker.tar.gz', gzipSync(dockerArchive(imageOf('docker'), [name('docker')])))],
    oci: [file('my image.tar', ociArchive(imageOf('oci'), name('oci')))],
    unnamed: [file('unnamed.tar', ociArchive(imageOf('unnamed'), 'v1')), '--as', name('unnamed')],
    engine: [name('engine')],
  };
  await Promise.all(
    Object.entries(sources).map(async ([tag, args]) => {
      expect(await load(cluster, ...args)).toBe(`0: Loaded docker.io/library/${name(tag)}`);
      expect(await outputOf(ns, name(tag))).toBe(tag);
    }),
  );
  expect(await load(cluster, name('missing'))).toMatch(/^1: There is no file .*, and Docker can't give that image: /);
});

test('what cannot be loaded gets one line that says why', async ({ cluster, ns }) => {
  const image = imageOf('text');
  truncateSync(join(home, file('cut.tar', dockerArchive(image, ['cut:1']))), 4000);
  const foreign = imageOf('text', 's390x');
  const cases: [string[], string][] = [
    [['./missing.tar'], 'neither a file nor an image name'],
    [['shop:1'], 'no Docker engine'],
    [['cut.tar'], 'not a whole tar archive'],
    [[file('files.tar', tarOf({ text: 'a' }))], 'not an archive of an image'],
    [[file('tagless.tar', dockerArchive(image, null))], "doesn't name its image"],
    [[file('two.tar', dockerArchive(image, ['a:1'], ['b:1'])), '--as', 'c:1'], 'holds 2 images'],
    [[file('foreign.tar', dockerArchive(foreign, [`${ns.name}:1`]))], `for linux/${ARCH}`],
    [[file('foreign-oci.tar', ociArchive(foreign, `${ns.name}:2`))], `for linux/${ARCH}`],
    [['cut.tar', '--port', '1'], 'No local cluster runs on port 1'],
  ];
  for (const [args, cause] of cases) expect(await load(cluster, ...args)).toMatch(new RegExp(`^1: .*${cause}.*$`));
});
