import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { eventually } from '@berth/testing';
import { databaseApp } from './database-app.ts';

const PRELUDE = `import re
from repository import *
from generations import present
os.environ["GENERATION"] = present()
location = read_orders()["archive"]
own = Repository(location, own_folder(location))
`;

/** A `databaseApp` that can be restored. */
export function recoverableApp(ns, name) {
  const app = databaseApp(ns, name);
  const onPrimary = async (...command) =>
    ns.exec(await eventually(async () => (await app.status()).primary ?? false), ...command);
  /** Runs Python on the primary, with `own` as the Repository of its folder. */
  const inArchive = (script, ...env) =>
    onPrimary('env', ...env, 'PYTHONPATH=/etc/berth/scripts', 'python3', '-c', PRELUDE + script);
  const ended = (request) =>
    eventually(
      async () => {
        const { restore } = await app.status();
        assert(restore?.request === request && /Succeeded|Failed/.test(restore.phase), JSON.stringify(restore));
        return restore;
      },
      { timeout: 240_000 },
    );
  return {
    ...app,
    onPrimary,
    ended,
    /** By Postgres's clock, as psql prints it. */
    now: () => app.query('SELECT clock_timestamp()'),
    /** Gives `status.database.restore` once it has ended. */
    async restore(target, text = '') {
      const request = `${target}#${randomUUID()} ${text}`.trim();
      await app.act('restore', request);
      return ended(request);
    },
    inArchive,
    /** In seconds. */
    archivedUntil: async () => Number(await inArchive('print(own.read_catalog()["spans"][-1]["until"])')),
    /** As with its cluster. The member is frozen first, so that it archives nothing when it stops. */
    async loseEverything(onceFrozen = async () => {}) {
      await ns.cluster.freezeContainer({ namespace: ns.name, pod: `${name}-db-0` });
      await onceFrozen();
      await ns.kubectl('delete', 'application', name);
      const selector = `delivion.io/application=${name}`;
      await ns.kubectl('delete', 'pod,pvc,secret,configmap', '-l', selector, '--grace-period=0', '--force');
    },
    /** The agent has the catalog in memory, so the archive is taken out of the spec meanwhile, and comes back as `archive`. */
    async editArchive(script, archive) {
      await onPrimary('cp', '-f', '/etc/berth/admin/recovery.json', '/etc/berth/admin/own-ca.crt', '/tmp');
      await app.edit({ archive: null });
      await eventually(async () => {
        const { annotations } = (await ns.get('pod', (await app.status()).primary)).metadata;
        return JSON.parse(annotations['delivion.io/report']).recovery.archive === undefined;
      });
      await inArchive(script, 'ADMIN_PATH=/tmp');
      await app.edit({ archive });
    },
  };
}

/** Without its pods in the Service, the server refuses every connection. */
export const setOutage = (ns, isDown) =>
  ns.patch('service', 's3', { spec: { selector: { app: isDown ? 'none' : 's3' } } });
