import { expect } from 'vitest';
import { test as base } from './job-server.ts';

export const AS_APP = { PGUSER: 'app' };

export const test = base.extend({
  source: async ({ start }, use) => {
    const source = await start();
    await use({ ...source, dump: (...flags) => source.output('pg_dump', ...flags) });
  },
  target: async ({ start }, use) => use(await start()),
});

export const edited = (dump, from, to) => {
  expect(dump.toString('latin1')).toContain(from);
  return Buffer.from(
    dump.toString('latin1').replaceAll(from, () => to),
    'latin1',
  );
};

/** Makes the server a new candidate. */
export const reset = (target) =>
  target.sql('DROP ROLE berth_loaded; DROP DATABASE "app db"; CREATE DATABASE "app db" OWNER app', {
    PGDATABASE: 'postgres',
  });
