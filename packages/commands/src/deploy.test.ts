import { expect, test } from 'vitest';
import { refusalOf } from './command.ts';
import { deploy, withImage } from './deploy.ts';

const spec = {
  template: {
    spec: {
      containers: [
        { name: 'web', image: 'shop:1' },
        { name: 'proxy', image: 'envoy' },
      ],
      initContainers: [{ name: 'assets', image: 'shop:1' }],
    },
  },
};

const images = ({ template: { spec: pod } }) => [...pod.containers, ...pod.initContainers].map(({ image }) => image);

test("the image goes to every container that shares the first one's, or to the one named", () => {
  expect(images(withImage(spec, 'shop:2'))).toEqual(['shop:2', 'envoy', 'shop:2']);
  expect(images(withImage(spec, 'envoy:2', 'proxy'))).toEqual(['shop:1', 'envoy:2', 'shop:1']);
  expect(refusalOf(deploy, { metadata: {}, spec }, { image: 'shop:2', container: 'app' })?.message).toBe(
    'There is no container app. The template has web, proxy, assets.',
  );
});
