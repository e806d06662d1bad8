import { eventually, TestNamespace } from '@berth/testing';
import { expect, onTestFinished } from 'vitest';
import { test } from '../../../packages/operator/test/operator.ts';
import { kubectlBerth } from '../../cli/test/kubectl-berth.ts';
import { loadImage } from '../test/image.ts';

const ENV = 'export GREETING="Pa$$word\\n#1"\r\nUPLOADS=/uploads\r\nDATABASE_URL=postgres://earlier-home\r\n';

test('after a change of a key, a migration and the loss of its namespace, the app has its rows and its file', async ({
  cluster,
  ns,
  operator,
}) => {
  const [image, bucket] = [`localhost/berth-example:${ns.name}`, await TestNamespace.create(cluster)];
  onTestFinished(() => bucket.destroy());
  const [{ archive, secret }] = await Promise.all([cluster.startObjectStore(bucket.name), loadImage(cluster, image)]);
  const berth = async (words, input) => {
    const result = await kubectlBerth(['-n', ns.name, ...words.split(' ')], { kubeconfig: cluster.kubeconfig, input });
    expect(result.exitCode, result.stderr).toBe(0);
    return result;
  };
  const spec = {
    minReadySeconds: 0,
    config: true,
    volumes: { uploads: { path: '/uploads' } },
    database: { spec: { archive, backup: { schedule: 'never' } } },
    release: { command: ['node', 'shop.mjs', 'migrate'] },
    template: { spec: { containers: [{ name: 'web', image, imagePullPolicy: 'IfNotPresent' }] } },
  };
  const create = async () => {
    await ns.apply([
      secret,
      { apiVersion: 'delivion.io/alpha1', kind: 'Application', metadata: { name: 'shop' }, spec },
    ]);
    return berth('config import shop -', ENV);
  };
  const ask = (path, options = {}) =>
    eventually(() =>
      ns.exec(
        'deployment/shop',
        'node',
        '-e',
        `fetch('http://localhost:8000${path}', ${JSON.stringify(options)}).then((r) => r.text()).then(console.log)`,
      ),
    );

  expect((await create()).stderr).toContain('DATABASE_URL has no effect');
  expect(await ask('/')).toContain('Pa$$word\n#1');
  await ask('/orders', { method: 'POST', body: 'item=Oolong' });
  await ask('/notice', { method: 'PUT', body: 'Closed on Sunday' });

  // Each pod that has the volume, for as long as it may run.
  let [most, isWatching] = [0, true];
  const watching = eventually(async () => {
    const pods = await ns.list('pod', 'mounts.delivion.io/shop-uploads=one');
    most = Math.max(
      most,
      pods.filter(({ spec, status }) => spec.nodeName && !['Succeeded', 'Failed'].includes(status.phase)).length,
    );
    return !isWatching;
  });
  await berth('config set shop GREETING=Second-key');
  isWatching = false;
  await watching;
  expect([most, await ask('/')]).toEqual([1, expect.stringMatching(/Second-key[^]*release command: 2\./)]);
  expect(operator.entries).toContainEqual(
    expect.objectContaining({
      trigger: 'config',
      actor: expect.stringContaining('(command line)'),
      message: expect.stringContaining('sets GREETING.'),
    }),
  );

  await berth('db backup shop');
  await ask('/notice', { method: 'PUT', body: 'Defaced' });
  await berth('volume restore shop uploads latest /uploads/notice.txt');
  expect(await ask('/notice')).toBe('Closed on Sunday');

  await ns.kubectl('delete', 'namespace', ns.name);
  await ns.kubectl('create', 'namespace', ns.name);
  await create();
  expect([await ask('/'), await ask('/notice')]).toEqual([expect.stringContaining('Oolong'), 'Closed on Sunday']);
  expect(await ask('/notice', { method: 'PUT', body: 'Open again' })).toBe('Saved.');
  expect(operator.said).not.toMatch(/Second-key|\$\$word/);
});
