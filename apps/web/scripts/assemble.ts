// Turns the output of `next build` into dist/, which runs anywhere with `node dist/start.mjs`.
import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { stripTypeScriptTypes } from 'node:module';

// Next traces these, though it bundles the first and we serve no images through the others.
const UNUSED = /node_modules[\\/](@kubernetes|sharp|@img)$/;

process.chdir(`${import.meta.dirname}/..`);
await rm('dist', { recursive: true, force: true });
// Links don't survive `npm pack` or a build cache.
await cp('.next/standalone', 'dist', { recursive: true, dereference: true, filter: (file) => !UNUSED.test(file) });
await cp('.next/static', 'dist/apps/web/.next/static', { recursive: true });
await writeFile('dist/start.mjs', stripTypeScriptTypes(await readFile('src/launch.ts', 'utf8')));
