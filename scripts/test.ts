// `npm test`: every step, or those named, as in `npm test -- lint types`. A failed step doesn't stop the others.
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fail, run } from './node-24.mjs';
import { type PlaywrightReport, summary, type Tally, tallyOf, type VitestReport } from './tally.ts';
import { installTestTools } from './test-tools.ts';

const reports = mkdtempSync(join(tmpdir(), 'berth-reports-'));
process.on('exit', () => rmSync(reports, { recursive: true }));
// The tests start Node hundreds of times on the same files.
process.env.NODE_COMPILE_CACHE ??= join(reports, 'compiled');

const vitest = (project: string): string[] => [
  'npx',
  'vitest',
  'run',
  `--project=${project}`,
  '--reporter=default',
  '--reporter=json',
  `--outputFile.json=${join(reports, project)}`,
];

const playwright = (step: string, ...projects: string[]): string[] => [
  'npx',
  'playwright',
  'test',
  '--config=e2e',
  '--reporter=list,json',
  `--output=e2e/test-results/${step}`,
  ...projects.map((name) => `--project=${name}`),
];

// The build comes first, since it generates types that the linter reads.
const STEPS: Record<string, string[]> = {
  build: ['npm', 'run', '--silent', 'build', '--', '--output-logs=errors-only'],
  lint: ['npm', 'run', '--silent', 'lint'],
  'lint-scripts': ['npm', 'run', '--silent', 'lint-scripts'],
  types: ['npm', 'run', '--silent', 'types', '--', '--output-logs=errors-only'],
  unit: vitest('unit'),
  api: vitest('api'),
  cluster: vitest('cluster'),
  disruptive: vitest('disruptive'),
  playwright: playwright('playwright', 'install', 'server'),
  kind: [process.execPath, 'packages/local-cluster/scripts/cluster.ts', 'with-docker', ...playwright('kind', 'kind-*')],
};

const GROUPS = new Map([
  ['pods', ['cluster', 'disruptive']],
  ['vitest', ['unit', 'api', 'cluster', 'disruptive']],
]);

const POD_STEPS = ['cluster', 'disruptive', 'playwright', 'kind'];
const CLUSTER_STEPS = ['api', ...POD_STEPS];
// The control plane and kubectl then collect garbage less often, which leaves the tests more processor time.
const GO_SETTINGS = { GOGC: '400', GOMEMLIMIT: '800MiB' };

const INTERRUPTED = [130, 143];

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STEPS);
const named = asked.flatMap((name) => GROUPS.get(name) ?? name);
// Playwright runs the build, which a fresh clone lacks.
const needsBuild = named.some((name) => ['playwright', 'kind'].includes(name));
const chosen = [...new Set([...(needsBuild ? ['build'] : []), ...named])];
if (!chosen.every((name) => Object.hasOwn(STEPS, name)))
  fail(`The steps are: ${[...Object.keys(STEPS), ...GROUPS.keys()].join(', ')}.`);
const needsCluster = chosen.some((name) => CLUSTER_STEPS.includes(name));
if (needsCluster && (await run(process.execPath, ['packages/local-cluster/scripts/check.ts'])) !== 0) process.exit(1);
installTestTools(chosen);

const tallies: Tally[] = [];
const lines: string[] = [];

/** Gives the exit code. The output of a step that runs beside another is shown when it ends. */
async function runStep(name: string, isBeside = false): Promise<number> {
  const [file = '', ...args] = STEPS[name] ?? [];
  const [reportPath, logPath] = [join(reports, name), join(reports, `${name}.log`)];
  const log = isBeside ? openSync(logPath, 'w') : undefined;
  if (!isBeside) console.log(`\n== ${name}`);
  const started = Date.now();
  const env = {
    ...(CLUSTER_STEPS.includes(name) && GO_SETTINGS),
    ...process.env,
    PLAYWRIGHT_JSON_OUTPUT_FILE: reportPath,
  };
  const code = await run(file, args, { env, stdio: log ? ['ignore', log, log] : 'inherit' });
  if (log) closeSync(log);
  const report = existsSync(reportPath)
    ? (JSON.parse(readFileSync(reportPath, 'utf8')) as VitestReport | PlaywrightReport)
    : undefined;
  tallies.push(tallyOf(code, report));
  lines.push(`${name.padEnd(14)}${code === 0 ? 'ok    ' : 'FAILED'}  ${Math.round((Date.now() - started) / 1000)} s`);
  return code;
}

// If one of these fails, the test that needs its result repeats it and reports why.
const preparations = [
  ...(chosen.some((name) => POD_STEPS.includes(name)) ? ['packages/local-cluster/scripts/prepare.ts'] : []),
  ...(chosen.includes('disruptive') ? ['e2e/upgrade/build-releases.ts'] : []),
].map((script) => run(process.execPath, [script, ...chosen], { stdio: 'ignore' }));

// The disruptive tests run one at a time on a cluster of their own, and mostly wait.
const beside = chosen.includes('playwright') ? chosen.find((name) => name === 'disruptive') : undefined;
for (const name of chosen.filter((each) => each !== beside)) {
  const second = name === 'playwright' && beside;
  const [code] = await Promise.all([runStep(name), second && runStep(second, true)]);
  if (second) console.log(`\n== ${second}\n${readFileSync(join(reports, `${second}.log`), 'utf8')}`);
  if (INTERRUPTED.includes(code)) break;
}
await Promise.all(preparations);

console.log(['', ...lines, '', summary(tallies)].join('\n'));
process.exitCode = tallies.some(({ failed }) => failed > 0) ? 1 : 0;
