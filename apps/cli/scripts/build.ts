// A bundle with every dependency, so that the package needs none.
import { rm } from 'node:fs/promises';
import { build } from 'esbuild';

await rm(`${import.meta.dirname}/../dist`, { recursive: true, force: true });
await build({
  absWorkingDir: `${import.meta.dirname}/..`,
  entryPoints: ['src/program.ts'],
  outdir: 'dist',
  outExtension: { '.js': '.mjs' },
  // What is imported on demand, such as client-node, is then not even parsed at the start.
  splitting: true,
  bundle: true,
  platform: 'node',
  format: 'esm',
  // jsonc-parser's main file hides its imports from bundlers.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  logLevel: 'warning',
});
