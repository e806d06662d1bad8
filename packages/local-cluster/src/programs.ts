import type { Program } from './driver.ts';

export const TRAEFIK_PROGRAM: Program = {
  image: 'docker.io/library/traefik:v3.7.1',
  package: 'traefik',
  version: '3.7.1',
  binary: 'traefik',
};

// Versions 4.12 to 4.20 now and then start into a loop that takes every core (seaweedfs#9045).
export const SEAWEEDFS: Program = {
  image: 'docker.io/chrislusf/seaweedfs:4.09',
  package: 'seaweedfs',
  version: '4.09',
  binary: 'weed',
};

export const PROGRAMS = [TRAEFIK_PROGRAM, SEAWEEDFS];
