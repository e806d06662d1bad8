import { expect } from 'vitest';
import { test } from '../test/member-python.ts';

test('a role gets its rights on 5,000 tables, without Patroni', async ({ member }) => {
  const app = await member.connect();
  await app.query(
    `DO $$ BEGIN FOR n IN 1..5000 LOOP EXECUTE format('CREATE TABLE t%s AS SELECT 1 AS id; CREATE SEQUENCE s%1$s', n); COMMIT; END LOOP; END $$`,
  );
  const setup = { extensions: ['citext', 'absent'], roles: { analyst: { access: 'read', password: 'own' } } };
  expect(await member.python(`import provision; show(provision.provision(${JSON.stringify(setup)}))`)).toEqual([
    ["The extension absent is refused: the database's image lacks it."],
  ]);
  const analyst = await member.connect('analyst');
  expect((await analyst.query('SELECT id::text::citext FROM t5000, s5000')).rows).toEqual([{ id: '1' }]);
});
