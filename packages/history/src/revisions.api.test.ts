import { MASK, maskSpec } from '@berth/application';
import { describe, expect, test } from 'vitest';
import { entry, open, shop, specWith, until, useDialects, write } from '../test/fixtures.ts';

const IMAGE = 'spec.template.spec.containers[web].image';
const gone = [{ kind: 'Application', name: 'shop', action: 'deleted', fields: [] }];
const deletions = {
  requested: () => entry({ trigger: 'deleted', actor: 'ada (dashboard)', message: 'Requested' }),
  seen: () => entry({ trigger: 'deleted', message: 'Seen', changes: gone }),
  late: () => entry({ trigger: 'deleted', message: 'Late', changes: gone, late: true }),
};

describe.for(useDialects())('on $dialect', ({ newDatabase }) => {
  test('an edit that was found late gets its diff from the revision before, hidden values included', async () => {
    const url = await newDatabase();
    const store = open(url, { secret: 'key' });
    const revision = (generation, spec, fields = {}) =>
      entry({
        generation,
        spec: maskSpec(spec),
        fingerprints: store.fingerprint(shop, spec),
        actor: 'helm',
        ...fields,
      });
    await write(url, [revision(1, { ...specWith('a'), externalsecret: 'https://s.example/one' })]);
    const second = revision(2, { ...specWith('b'), externalsecret: 'https://s.example/two' }, { late: true });
    await write(url, [second, revision(3, specWith('b'), { late: true })]);
    await write(url, [revision(3, specWith('b'), { late: true })]);

    const [repeated, removal, edit] = (await store.list({}, { limit: 10 })).items;
    const source = `https://s.example/${MASK}`;
    const fields = [
      { path: IMAGE, before: 'a', after: 'b' },
      { path: 'spec.externalsecret', before: source, after: source },
    ];
    expect(edit).toMatchObject({ late: true, actor: 'helm', changes: [{ kind: 'Application', fields }] });
    expect(removal).toMatchObject({ late: true, actor: undefined });
    expect(repeated).toMatchObject({ late: undefined, changes: [] });
    expect((await store.revisions(shop))[1].changed).toEqual({ fields, total: 2 });
  });

  test('an Application is created once, also when the next leader finds it without a status', async () => {
    const url = await newDatabase();
    for (const _ of [1, 2]) await write(url, [entry({ trigger: 'created', actor: 'ada', spec: specWith('a') })]);
    const { items } = await open(url).list({}, { limit: 10 });
    expect(items.map(({ trigger, actor }) => [trigger, actor])).toEqual([
      ['progress', undefined],
      ['created', 'ada'],
    ]);
  });

  test('a revision keeps its last verdict, and whether it was ever ready', async () => {
    const store = open(await newDatabase());
    const update = (generation, state, reason) =>
      store.updateRevision({ ...shop, uid: 'uid-1', generation, health: { state, reason } });
    // More than a batch, so that an update could overtake its revision.
    for (let index = 0; index < 150; index++) store.record(entry({ name: 'blog', uid: 'uid-2' }));
    for (const generation of [1, 2, 3]) store.record(entry({ generation, spec: specWith(`${generation}`) }));
    update(1, 'ready', 'Ready');
    update(1, 'failing', 'CrashLoop');
    update(2, 'failing', 'ImagePull');
    await until(async () =>
      expect((await store.revisions(shop)).map(({ health }) => health)).toEqual([
        { state: 'progressing', wasReady: false },
        { state: 'failing', reason: 'ImagePull', wasReady: false },
        { state: 'failing', reason: 'CrashLoop', wasReady: true },
      ]),
    );
  });

  test.for([
    [['requested', 'seen'], 'Seen'],
    [['seen', 'requested'], 'Seen'],
    [['requested', 'late'], 'Late'],
    [['seen', 'late', 'requested'], 'Seen'],
  ])('a deletion that is %s is one record, with its user', async ([order, message]) => {
    const [together, apart] = [await newDatabase(), await newDatabase()];
    await write(
      together,
      order.map((kind) => deletions[kind]()),
    );
    for (const kind of order) await write(apart, [deletions[kind]()]);
    for (const store of [open(together), open(apart)]) {
      expect((await store.list({}, { limit: 10 })).items).toMatchObject([{ message, actor: 'ada (dashboard)' }]);
      expect((await store.list({ search: 'ada' }, { limit: 10 })).items).toHaveLength(1);
      expect((await store.chart({}, '1h')).buckets.reduce((sum, { changed }) => sum + changed, 0)).toBe(1);
    }
  });

  test("a late deletion lets its own revisions expire, and not a namesake's", async () => {
    const url = await newDatabase();
    const at = new Date(Date.now() - 72 * 3_600_000);
    await write(url, [entry({ at, spec: specWith('a') }), entry({ at, uid: 'uid-2', spec: specWith('b') })]);
    await write(url, [deletions.requested()]);
    expect((await open(url).currentRevisions()).map(({ uid }) => uid)).toEqual(['uid-1', 'uid-2']);
    await write(url, [{ ...deletions.late(), at }]);
    const store = open(url, { retention: { days: 2, records: 100 } });
    await until(async () => expect(await store.revisions(shop)).toMatchObject([{ uid: 'uid-2' }]));
  });

  test('every open revision is listed, however many there are', async () => {
    const url = await newDatabase();
    await write(
      url,
      Array.from({ length: 1001 }, (_, i) => entry({ name: `a${i}`, uid: `${i}`, spec: specWith('a') })),
    );
    expect(new Set((await open(url).currentRevisions()).map(({ name }) => name)).size).toBe(1001);
  });
});
