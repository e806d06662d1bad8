import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { eventually } from '@berth/testing';
import { expect, clusterTest as test } from '../fixtures/test.ts';

test('under any uid, a pod reads an image from a private checkout, and its volume follows fsGroup', async ({
  cluster,
  ns,
}) => {
  expect(cluster.flavor, 'run it with: npm test -- kind').toBe('kind');
  const folder = test.info().outputPath('app');
  await mkdir(join(folder, 'lib'), { recursive: true });
  await chmod(join(folder, 'lib'), 0o700);
  await writeFile(join(folder, 'lib/main.js'), `console.log(require('fs').statSync('/data').gid)`, { mode: 0o600 });
  const image = `localhost/private:${ns.name}`;
  await cluster.loadImage({ tag: image, folder, entry: 'lib/main.js' });

  const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } } };
  await ns.create({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'data' }, spec });
  await ns.create({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'reader' },
    spec: {
      restartPolicy: 'Never',
      securityContext: { runAsUser: 4321, runAsGroup: 4321, fsGroup: 8765 },
      containers: [{ name: 'reader', image, volumeMounts: [{ name: 'data', mountPath: '/data' }] }],
      volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }],
    },
  });
  expect(await eventually(async () => (await ns.kubectl('logs', 'reader')) || false)).toBe('8765');
  await cluster.run('docker', ['image', 'remove', image]);
});
