import { execFileSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { createClient } from '@libsql/client';
import pg from 'pg';
import { describe, expect, test } from 'vitest';
import { readMigrations, readSchema } from '../scripts/schema.ts';
import { entry, messages, open, shop, specWith, temporaryFile, until, useDialects, write } from '../test/fixtures.ts';
import { CREATE_MIGRATIONS_TABLE, pendingScript } from './database/connection.ts';

// In a process of its own, since Vitest can't import the engine's WebAssembly.
function sqlFor(schema) {
  const script = `console.log(await (await import('./scripts/schema-diff.ts')).diffSchemas(undefined, process.argv[1]))`;
  const cwd = new URL('..', import.meta.url);
  return execFileSync(process.execPath, ['--no-warnings', '-e', script, schema], { cwd, encoding: 'utf8' });
}

const catalogs = {
  async sqlite(url, script = '') {
    const client = createClient({ url });
    await client.executeMultiple(script);
    const { rows } = await client.execute(`
      SELECT m.name, c.name, c.type, c."notnull", c.dflt_value, c.pk FROM sqlite_master m, pragma_table_info(m.name) c
      WHERE m.type = 'table' UNION SELECT tbl_name, name, sql, 0, 0, 0 FROM sqlite_master WHERE type = 'index'`);
    client.close();
    return rows.map((row) => JSON.stringify(Array.from(row)));
  },
  async postgresql(url, script = '') {
    const client = new pg.Client(url);
    await client.connect();
    await client.query(script);
    const { rows } = await client.query(`
      SELECT concat_ws(' ', table_name, column_name, data_type, is_nullable, column_default) AS line
      FROM information_schema.columns WHERE table_schema = 'public'
      UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' ORDER BY 1`);
    await client.end();
    return rows.map((row) => row.line);
  },
};

describe.for(useDialects())('on $dialect', ({ dialect, newDatabase }) => {
  test('the migrations make exactly what prisma/schema.prisma describes', async () => {
    const catalog = async (...args) => (await catalogs[dialect](...args)).filter((line) => !line.includes('_migr'));
    const url = await newDatabase();
    await write(url, []);
    const migrated = await catalog(url);
    expect(migrated).toEqual(await catalog(await newDatabase(), sqlFor(readSchema(dialect))));

    const drifted = readSchema(dialect).replace('@@index([outcome, at])', '');
    expect(migrated).not.toEqual(await catalog(await newDatabase(), sqlFor(drifted)));
  });

  test("the tables of release 0.1 keep their rows, get their summaries, and still take that release's writes", async () => {
    const url = await newDatabase();
    const [initial] = readMigrations(dialect);
    const insert = (generation) => `
      INSERT INTO "Revision" ("application", "uid", "generation", "at", "spec")
      VALUES ('team/shop', 'uid-1', ${generation}, 1, '${JSON.stringify(specWith(`v${generation}`))}');`;
    await catalogs[dialect](
      url,
      `${CREATE_MIGRATIONS_TABLE}; ${pendingScript([initial], [])} ${insert(1)} ${insert(2)}`,
    );
    await write(url, []);
    await catalogs[dialect](url, insert(3));
    expect(await open(url).revisions(shop)).toMatchObject([
      { generation: 3 },
      { generation: 2, changed: { fields: [{ before: 'v1', after: 'v2' }] } },
      { generation: 1 },
    ]);
  });
});

test('a file written by release 0.1 still opens, reads and takes new entries', async () => {
  const file = temporaryFile();
  copyFileSync(new URL('../test/history-0.1.db', import.meta.url), file);
  const store = open(`file:${file}`, { retention: { days: 100_000, records: 100 } });
  store.record(entry({ message: 'Today', at: new Date(2 ** 42) }));
  await until(async () => expect(await messages(store)).toEqual(['Today', 'No such image', 'Created Deployment shop']));
  expect((await store.list({ outcome: 'failed' }, { limit: 1 })).items).toMatchObject([{ count: 2, actor: 'helm' }]);
  expect(await store.revision(shop, (await store.revisions(shop))[0].id)).toEqual(specWith('nginx:nope'));
  expect(await store.revisions(shop)).toMatchObject([
    { changed: { fields: [{ after: 'nginx:nope' }] }, health: undefined },
    { changed: undefined },
  ]);
  expect(await store.currentRevisions()).toMatchObject([{ ...shop, isFingerprinted: false }]);
  expect(await store.lastFetch(shop)).toMatchObject({ outcome: 'unchanged' });
});
