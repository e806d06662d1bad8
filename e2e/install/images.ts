import { REPOSITORY } from '@berth/testing';
import { execa } from 'execa';

const IMAGES = { berth: 'localhost/berth:test', 'secret-server': 'localhost/berth-secret-server:test' };

/** Builds the Dockerfile's images, and gives their names. */
export async function buildImages(): Promise<string[]> {
  for (const [target, tag] of Object.entries(IMAGES))
    await execa('docker', ['build', '--target', target, '--tag', tag, REPOSITORY]);
  return Object.values(IMAGES);
}
