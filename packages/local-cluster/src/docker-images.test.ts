import { expect, test } from 'vitest';
import { countLayers } from './docker-images.ts';

test("a pull's progress counts each layer once, in whatever order Docker names them", () => {
  const lines = [
    '24-slim: Pulling from library/node',
    'aaaaaaaaaaaa: Already exists',
    'bbbbbbbbbbbb: Pulling fs layer',
    'cccccccccccc: Pulling fs layer',
    'cccccccccccc: Download complete',
    'cccccccccccc: Verifying Checksum',
    'cccccccccccc: Pull complete',
    'bbbbbbbbbbbb: Download complete',
    'Status: Downloaded newer image for node:24-slim',
  ];
  const counts = lines.map(countLayers()).map((text) => text?.replace(' layers', ''));
  expect(counts).toEqual([undefined, '1 of 1', '1 of 2', '1 of 3', '2 of 3', '2 of 3', '2 of 3', '3 of 3', undefined]);
});
