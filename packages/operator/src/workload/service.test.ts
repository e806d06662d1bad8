import { expect, test } from 'vitest';
import { application } from '../../test/operator.ts';
import { ReleasedApp } from '../../test/releases.ts';

const pod = (replicaSet, restartCount = 0) => ({
  metadata: {
    name: replicaSet,
    labels: { 'delivion.io/application': 'shop', 'delivion.io/component': 'app' },
    ownerReferences: [{ kind: 'ReplicaSet', name: replicaSet }],
  },
  spec: {},
  status: {
    phase: 'Running',
    conditions: [{ type: 'Ready', status: 'True' }],
    containerStatuses: [{ name: 'web', restartCount, ready: true }],
  },
});

test.for([
  ['another port', [{ containerPort: 9000 }], [9000, 9000]],
  ['no port', [], [undefined, undefined]],
])(
  "the Service and the Ingress keep the earlier pods' port until a release with %s serves",
  async ([, ports, after]) => {
    const shop = new ReleasedApp();
    const deploy = (ports) => {
      shop.manifest = application('shop', { ingress: { host: 'shop.example' } }, { ports });
      return shop.sync();
    };
    const served = () => [
      shop.objects.get('Service/shop')?.spec.ports[0].targetPort,
      shop.objects.get('Ingress/shop')?.spec.rules[0].http.paths[0].backend.service.port.number,
    ];
    const run = (...pods) => {
      const deployment = shop.objects.get('Deployment/shop');
      const conditions = [{ type: 'Progressing', status: 'True', message: 'ReplicaSet "new" is progressing.' }];
      deployment.status = { observedGeneration: deployment.metadata.generation, conditions };
      shop.pods = pods;
      return shop.sync();
    };
    await deploy([{ containerPort: 8000 }]);
    await shop.rollOut();
    shop.pods = [pod('old')];
    await deploy(ports);
    expect(served()).toEqual([8000, 8000]);
    await run(pod('old'), pod('new', 1));
    expect(served()).toEqual([8000, 8000]);
    await run(pod('old'), pod('new'));
    expect(served()).toEqual(after);
  },
);
