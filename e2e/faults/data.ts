import { setTimeout as sleep } from 'node:timers/promises';
import { UPLOAD_PATH } from '@berth/application';
import { eventually, TestNamespace } from '@berth/testing';
import { expect } from 'vitest';
import { PSQL_TEMPLATE } from '../../packages/postgres/test/database-app.ts';
import { recoverableApp } from '../../packages/postgres/test/recoverable-app.ts';
import { withRetries } from './retries.ts';

const PHASES = ['Checking', 'Restoring', 'Saving', 'Starting', 'Succeeded'];
const WAITING = { timeout: 240_000, interval: 100 };
const PAUSE_MS = 300;
const WRITES_PER_FAULT = 3;

/** The data of the Application `a`, which runs Postgres with an archive. The acknowledged rows are the oracle. */
export class Data {
  /** Those whose INSERT was acknowledged, of the ids below `sent`. */
  acknowledged = [];
  sent = 0;
  /** The names of the data that was replaced. */
  kept = [];
  archive;
  /** The system identifier of the first data. */
  lineage;
  #ns;
  #bucket;
  #app;
  #password;

  static async create(cluster, ns, password) {
    const data = new Data();
    [data.#ns, data.#app, data.#password] = [ns, recoverableApp(ns, 'a'), password];
    data.#bucket = await TestNamespace.create(cluster, { prefix: 'bucket' });
    await ns.create({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'client' }, ...PSQL_TEMPLATE });
    const { archive, secret } = await cluster.startObjectStore(data.#bucket.name);
    await ns.apply(secret);
    data.archive = archive;
    return data;
  }

  destroy() {
    return this.#bucket.destroy();
  }

  /** As the app would: through the Service, with the first password that was seen. */
  #sql(query) {
    const psql = ['psql', '-XAtq', '-v', 'ON_ERROR_STOP=1', '-h', 'a-db', '-U', 'app', 'a-db'];
    const queries = ['-c', 'CREATE TABLE IF NOT EXISTS rows (id int)', '-c', query];
    return this.#ns.exec('client', 'env', 'PGCONNECT_TIMEOUT=2', `PGPASSWORD=${this.#password()}`, ...psql, ...queries);
  }

  /** Whether it was acknowledged. */
  write() {
    const id = this.sent++;
    return this.#sql(`INSERT INTO rows VALUES (${id})`).then(
      () => this.acknowledged.push(id) > 0,
      () => false,
    );
  }

  async #rows() {
    const rows = (await eventually(() => this.#sql('SELECT id FROM rows ORDER BY id'))).split('\n').map(Number);
    expect(rows).toEqual([...new Set(rows)].filter((id) => id < this.sent));
    return rows;
  }

  async #backUp() {
    const name = await this.#app.backUp();
    return { name, rows: await this.#rows() };
  }

  /** The member stops in good order, so the archive has every row. */
  async #loseVolume(fault) {
    const ns = this.#ns;
    const { uid } = (await ns.get('pvc', 'data-a-db-0')).metadata;
    await fault(async () => {
      await withRetries(() => ns.delete('pvc', 'data-a-db-0'));
      await withRetries(() => ns.delete('pod', 'a-db-0'));
      await eventually(async () => (await ns.find('pvc', 'data-a-db-0'))?.metadata.uid !== uid);
    });
    expect(await this.#app.ended(undefined)).toEqual(expect.objectContaining({ phase: 'Succeeded' }));
    expect(await this.#rows(), 'after the loss').toEqual(expect.arrayContaining(this.acknowledged));
  }

  #reached(request, phase) {
    return eventually(async () => {
      const { restore } = await this.#app.status();
      expect(restore.request).toBe(request);
      expect([...PHASES.slice(PHASES.indexOf(phase)), 'Reverting', 'Failed']).toContain(restore.phase);
    }, WAITING);
  }

  /** Rows are written all the while, and a fault strikes at the request, in the build and at the cut-over. */
  async #replace(request, [atRequest, inBuild, atCutOver], meanwhile = async () => {}) {
    const pause = () => sleep(WRITES_PER_FAULT * PAUSE_MS);
    const ended = new AbortController();
    const writer = (async () => {
      while (!ended.signal.aborted) await Promise.all([this.write(), sleep(PAUSE_MS)]);
    })();
    try {
      await atRequest(() => eventually(() => this.#app.act('restore', request)).then(pause));
      await this.#reached(request, 'Restoring');
      await inBuild(pause);
      await meanwhile();
      await this.#reached(request, 'Starting');
      await atCutOver(pause);
      const restore = await this.#app.ended(request);
      expect(restore).toEqual(expect.objectContaining({ phase: 'Succeeded' }));
      this.kept.push(restore.undo);
    } finally {
      ended.abort();
      await writer;
    }
    await eventually(() => this.write());
  }

  async #upload() {
    const pod = await eventually(async () => (await this.#app.status()).restore.uploadPod ?? false, WAITING);
    await this.#ns.exec(pod, 'sh', '-c', `pg_dump -h "$LIVE_HOST" "$APP_DATABASE" >${UPLOAD_PATH}`);
  }

  /** Replaces the data from each source, under these seven faults: the archive after a loss, a dump, and an import. */
  async replaceUnder([atLoss, ...faults]) {
    this.lineage = (await this.#ns.get('configmap', 'a-db-config')).metadata.annotations.initialize;
    const dump = await this.#backUp();
    await eventually(() => this.write());
    await this.#loseVolume(atLoss);

    const firstLater = this.sent;
    await this.#replace(`${dump.name}#model`, faults.slice(0, 3));
    const restored = await this.#rows();
    expect(restored.filter((id) => id < firstLater)).toEqual(dump.rows);

    await this.#replace('import#model replace', faults.slice(3), () => this.#upload());
    expect(await this.#rows()).toEqual(expect.arrayContaining(restored));
  }

  /** Throws unless each acknowledged row is in the live data, or comes back with an undo. */
  async check() {
    const rows = await this.#rows();
    for (const name of this.kept) {
      expect(await this.#app.restore(name)).toEqual(expect.objectContaining({ phase: 'Succeeded' }));
      rows.push(...(await this.#rows()));
    }
    expect(
      this.acknowledged.filter((id) => !rows.includes(id)),
      'lost rows',
    ).toEqual([]);
  }
}
