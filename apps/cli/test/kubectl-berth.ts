import type { Readable } from 'node:stream';
import { execa } from 'execa';

const PROGRAM = new URL('../src/program.ts', import.meta.url).href;
const SCRIPT = `await (await import(${JSON.stringify(PROGRAM)})).main('kubectl berth')`;

/** Runs the plugin from its source. */
export function kubectlBerth(args: string[], { input = '' as string | Readable, kubeconfig = '/no/kubeconfig' } = {}) {
  return execa(process.execPath, ['-e', SCRIPT, '--', ...args], {
    input,
    env: { KUBECONFIG: kubeconfig },
    reject: false,
  });
}
