// Every feature through the command, the API and the pages, for a small Application and for one far above the usual size.
// A row has both medians. Those of a command include the start of its process, and those of a page its first load.
import assert from 'node:assert/strict';
import { mkdir, mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually } from '@berth/testing';
import { chromium } from '@playwright/test';
import { databaseApp } from '../../packages/postgres/test/database-app.ts';
import { bearer } from '../access/api.ts';
import config from '../playwright.config.ts';
import { programsOf } from './command.ts';
import type { BenchEnv } from './environment.ts';
import { inParallel, percentile, report, round, timed } from './figures.ts';
import { shows } from './screen.ts';

const SIZES = {
  small: { processes: 1, variables: 20, tables: 20, events: 100, lines: 1000, releases: 2 },
  large: { processes: 20, variables: 500, tables: 2000, events: 5000, lines: 100_000, releases: 30 },
};
type Name = keyof typeof SIZES;

/** What a user wouldn't notice. */
const MOST_MS = { command: 1000, api: 500, page: 1500 };

const times = <T>(count: number, make: (index: number) => T): T[] => Array.from({ length: count }, (_, n) => make(n));
const dotenv = (name: Name, value: string): string =>
  times(SIZES[name].variables, (n) => `VARIABLE_${n}=${value}-${n}\n`).join('');

async function create(bench: BenchEnv, name: Name, folder: string): Promise<void> {
  const { ns } = bench;
  const { berth } = programsOf(bench);
  const { processes, variables, tables, events, lines, releases } = SIZES[name];
  const command = ['sh', '-c', `seq -f 'order %g' ${lines}; exec sleep infinity`];
  const env = times(variables / 5, (n) => ({ name: `SETTING_${n}`, value: `${n}` }));
  const spec = {
    replicas: 0,
    config: true,
    redis: true,
    volumes: { uploads: { path: '/uploads', size: '1Gi', writers: 'many' } },
    ingress: { host: `${name}.localhost` },
    previews: { host: `{name}.${name}.localhost` },
    processes: Object.fromEntries(
      times(processes, (n) => [`worker${n}`, { command: ['sleep', 'infinity'], replicas: 0 }]),
    ),
    template: {
      spec: {
        terminationGracePeriodSeconds: 0,
        containers: [{ name: 'web', image: 'nginx:1.27', command, env, ports: [{ containerPort: 80 }] }],
      },
    },
  };
  await databaseApp(ns, name).create({}, spec);
  await writeFile(join(folder, `${name}.yaml`), await ns.kubectl('get', `application/${name}`, '-o', 'yaml'));
  await writeFile(join(folder, name, '.env'), dotenv(name, 'a'));
  await writeFile(
    join(folder, name, 'Procfile'),
    ['web: serve', ...times(processes, (n) => `worker${n}: work`)].join('\n'),
  );
  for (let release = 0; release < releases; release++)
    await berth(['config', 'import', name, '-'], { stdin: undefined, input: dotenv(name, `${release}`) });
  await berth(['scale', name, 'web=1', ...times(processes, (n) => `worker${n}=1`)]);
  await berth(['psql', name, '--', '-q'], {
    stdin: undefined,
    input: times(tables, (n) => `CREATE TABLE t${n} AS SELECT generate_series(1, 10) AS id;`).join('\n'),
  });
  await inParallel(events, 8, (n) =>
    ns.create({
      apiVersion: 'v1',
      kind: 'Event',
      metadata: { name: `${name}.${n}` },
      involvedObject: { apiVersion: 'apps/v1', kind: 'Deployment', name, namespace: ns.name },
      reason: 'Scaled',
      message: `Event ${n}`,
      lastTimestamp: new Date().toISOString(),
    }),
  );
  await berth(['wait', name]);
  await eventually(async () => (await ns.kubectl('logs', `deployment/${name}`, '--tail=1')).includes('order'));
}

async function row(
  title: string,
  most: number | undefined,
  work: (name: Name) => Promise<unknown>,
  rounds = 5,
): Promise<void> {
  const all = { small: [], large: [] };
  for (let turn = 0; turn < rounds; turn++)
    for (const name of ['small', 'large']) all[name].push(await timed(() => work(name)));
  report(`${title}: small ${round(percentile(all.small, 0.5))} ms, large`, percentile(all.large, 0.5), 'ms', most);
}

async function timeCommands(bench: BenchEnv, folder: string): Promise<void> {
  const { berth } = programsOf(bench);
  const peak = join(folder, 'peak.cjs');
  await writeFile(peak, "process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))");
  let mostKilobytes = 0;
  let serial = 0;
  const run = (line: string) => async (name: Name) => {
    const words = line.replaceAll('APP', name).replace('SERIAL', `${++serial}`).replace('FOLDER', folder).split(' ');
    const { stderr } = await berth(words, { env: { NODE_OPTIONS: `--require ${peak}` } });
    mostKilobytes = Math.max(mostKilobytes, Number(/peak (\d+)/.exec(stderr as string)[1]));
  };
  const quick = [
    'status APP',
    'releases APP',
    'tree APP',
    'usage APP',
    'logs APP',
    'config list APP',
    'volume list APP',
    'preview list APP',
    'wait APP',
    'scale APP web=1',
    'render -f FOLDER/APP.yaml',
    'init FOLDER/APP',
  ];
  for (const line of quick) await row(`berth ${line}`, MOST_MS.command, run(line));
  // These wait for pods.
  const slow = [
    'run APP -- true',
    'db export APP FOLDER/APP.dump',
    'db backup APP',
    'config set APP VARIABLE_0=SERIAL',
    'rollback APP',
    'restart APP',
  ];
  for (const line of slow) await row(`berth ${line}`, undefined, run(line), 3);
  await row(
    'berth maintenance on and off',
    undefined,
    (name) => run('maintenance APP on')(name).then(() => run('maintenance APP off')(name)),
    3,
  );
  await row('berth preview create', undefined, run('preview create APP pSERIAL'), 1);
  report("A command's most memory", mostKilobytes / 1000, 'MB', 300);
}

async function timeApi({ berth, ns }: BenchEnv): Promise<void> {
  const headers = { ...bearer(berth.env.BERTH_LOCAL_TOKEN), 'content-type': 'application/json' };
  const call = async (path: string, input: object, method = 'GET') => {
    const text = JSON.stringify(input);
    const url = `${berth.url}/api/trpc/${path}${method === 'GET' ? `?input=${encodeURIComponent(text)}` : ''}`;
    const response = await fetch(url, { method, headers, body: method === 'GET' ? undefined : text });
    const answer = await response.json();
    assert(response.ok, `${path}: ${answer.error?.message}`);
    return answer.result.data;
  };
  const refOf = (name: Name) => ({ namespace: ns.name, name });
  const queries = [
    ...['get', 'pods', 'events', 'edit', 'redis'].map((each) => `application.${each}`),
    ...['list', 'revisions'].map((each) => `history.${each}`),
    'release.list',
    'database.figures',
    'inspect.topology',
    'inspect.usage',
    'traffic.chart',
  ];
  for (const path of queries) await row(path, MOST_MS.api, (name) => call(path, refOf(name)));
  await row('application.searchLog', MOST_MS.api, (name) =>
    call('application.searchLog', { ...refOf(name), process: 'web', text: 'order 999' }),
  );
  await row('application.edit and review', MOST_MS.api, async (name) => {
    const { resource: base } = await call('application.edit', refOf(name));
    await call('application.review', { base, draft: { ...base, spec: { ...base.spec, replicas: 2 } } }, 'POST');
  });
}

const PAGES: [string, RegExp][] = [
  ['', /worker0/],
  ['/releases', /nginx/],
  ['/config', /VARIABLE_19/],
  ['/database', /Connections/],
  ['/volumes', /\/uploads/],
  ['/logs', /order \d/],
  ['/events', /Event \d|Synced/],
  ['/history', /Release \d+/],
  ['/resources', /StatefulSet/],
  ['/edit', /Review/],
];

async function timePages({ berth, ns }: BenchEnv): Promise<void> {
  await using browser = await chromium.launch(config.use?.launchOptions);
  const page = await browser.newPage();
  await page.goto(`${berth.url}/?token=${berth.env.BERTH_LOCAL_TOKEN}`);
  for (const [path, text] of PAGES)
    await row(`The page ${path || '/'}`, MOST_MS.page, async (name) => {
      await page.goto(`${berth.url}/applications/${ns.name}/${name}${path}`, { waitUntil: 'commit' });
      await page.evaluate(shows(text));
    });
}

export async function interfaces(bench: BenchEnv): Promise<void> {
  await using folder = await mkdtempDisposable(join(tmpdir(), 'berth-interfaces-'));
  for (const name of ['small', 'large'] as const) {
    await mkdir(join(folder.path, name));
    await create(bench, name, folder.path);
  }
  await timeApi(bench);
  await timePages(bench);
  await timeCommands(bench, folder.path);
}
