import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { DEFAULT_DATABASE_IMAGE } from '@berth/application';
import { eventually } from '@berth/testing';

/** A pod with psql that passes the `restricted` Pod Security level. */
export const PSQL_TEMPLATE = {
  spec: {
    terminationGracePeriodSeconds: 0,
    securityContext: { runAsNonRoot: true, runAsUser: 101, seccompProfile: { type: 'RuntimeDefault' } },
    containers: [
      {
        name: 'psql',
        image: DEFAULT_DATABASE_IMAGE,
        command: ['sleep', 'infinity'],
        securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
      },
    ],
  },
};

/** It would come in the middle of a test that runs at night. */
const withoutNightlyDump = (spec) =>
  spec.existingSecret ? spec : { ...spec, backup: { schedule: '0 0 29 2 *', ...spec.backup } };

/** An Application with a database. Its SQL runs in the app's pod, with the variables that Berth gave it. */
export function databaseApp(ns, name) {
  const status = async () => (await ns.get('application', name)).status.database;
  const pods = (component) => ns.list('pod', `delivion.io/application=${name},delivion.io/component=${component}`);
  const shell = async (script, ...args) => {
    const [pod] = (await pods('app')).filter(({ metadata }) => !metadata.deletionTimestamp);
    return ns.exec(pod.metadata.name, 'bash', '-c', script, ...args);
  };
  const sql = (query) => shell('PGCONNECT_TIMEOUT=3 psql "$DATABASE_URL" -XAtq -v ON_ERROR_STOP=1 -c "$0"', query);
  const edit = (spec) => ns.patch('application', name, { spec: { database: { spec } } });
  /** Ready, with every member up. */
  const ready = () => ns.condition('application', name, 'Ready', { reason: 'Ready' }, { timeout: 200_000 });
  return {
    status,
    shell,
    sql,
    edit,
    ready,
    create: (spec = {}, rest = {}) =>
      ns.create({
        apiVersion: 'delivion.io/alpha1',
        kind: 'Application',
        metadata: { name },
        // The end of a watch would be a write at some moment of a long test.
        spec: {
          template: PSQL_TEMPLATE,
          minReadySeconds: 0,
          release: { watch: '0s' },
          database: { spec: withoutNightlyDump(spec) },
          ...rest,
        },
      }),
    /** For the moments in which a Service's route lags behind its pods. */
    query: (query) => eventually(() => sql(query)),
    async write(...notes) {
      await eventually(() => sql('CREATE TABLE IF NOT EXISTS notes (note text PRIMARY KEY)'));
      for (const note of notes)
        await eventually(() => sql(`INSERT INTO notes VALUES ('${note}') ON CONFLICT DO NOTHING`));
    },
    notes: async () => (await eventually(() => sql('SELECT note FROM notes ORDER BY note'))).split('\n'),
    act: (action, value) =>
      ns.patch('application', name, { metadata: { annotations: { [`delivion.io/${action}`]: value } } }),
    failing: (reason) => ns.condition('application', name, 'DatabaseReady', { status: 'False', reason }),
    degraded: (reason) => ns.condition('application', name, 'Degraded', { reason }),
    /** Asks for a dump, and gives its name. */
    async backUp(
      ask = () => ns.patch('application', name, { metadata: { annotations: { 'delivion.io/backup': randomUUID() } } }),
    ) {
      const [newest] = (await status()).backups?.available ?? [];
      await ask();
      return eventually(async () => {
        const { available = [], running } = (await status()).backups;
        return !running && available[0] !== newest && available[0];
      });
    },
    /** As when a disk is lost: the member comes back on an empty one. */
    async loseVolume(member) {
      const { uid } = (await ns.get('pvc', `data-${member}`)).metadata;
      await ns.delete('pvc', `data-${member}`);
      await ns.delete('pod', member);
      await eventually(async () => (await ns.get('pvc', `data-${member}`)).metadata.uid !== uid);
    },
    warnings: async () =>
      (await ns.list('event')).flatMap(({ type, reason, involvedObject }) =>
        type === 'Warning' && involvedObject.kind === 'Application' && involvedObject.name === name ? reason : [],
      ),
    memberUids: async () => (await pods('database')).map(({ metadata }) => metadata.uid),
    rollouts: async () => (await ns.list('replicaset', `delivion.io/application=${name}`)).length,
    stopped: () => eventually(async () => assert.deepEqual(await pods('database'), [])),
    /** As the superuser, on one member. */
    onMember: (member, query) => ns.exec(member, 'psql', '-XAtq', '-c', query),
    /** Whatever holds its data. */
    async leftovers() {
      const selector = `delivion.io/application=${name},delivion.io/component=database`;
      return (await ns.kubectl('get', 'pvc,secret,configmap', '-l', selector, '-o', 'name'))
        .split('\n')
        .filter(Boolean);
    },
  };
}
