import { expect, test } from 'vitest';
import { imageIssues } from './images.ts';

const specWith = (image) => ({ template: { spec: { containers: [{ name: 'web', image }] } } });

test.for([
  'nginx',
  'nginx:1.27-Alpine',
  'localhost:5000/team/my__app',
  '[::1]:5000/app:v1',
  `Registry.example/a-b/c.d:1@sha256:${'a'.repeat(64)}`,
])('%s is an image', (image) => {
  expect(imageIssues(specWith(image))).toEqual([]);
});

test.for(['nginx 1.27', 'Nginx', 'nginx:', 'nginx::1', 'https://registry.example/app', 'app@sha256:abc'])(
  '%s is refused at its field, unless it is stored already',
  (image) => {
    expect(imageIssues(specWith(image))).toMatchObject([{ path: 'spec.template.spec.containers.0.image' }]);
    expect(imageIssues(specWith(image), specWith(image))).toEqual([]);
  },
);
