import { randomUUID } from 'node:crypto';
import { decode } from '@berth/plan';

export const SINCE = '2026-01-01T00:00:00Z';

/** A member's volume. Each generation has an identifier and rows. */
export class Volume {
  data = new Map();
  present = 'first';
  freeBytes = 2 ** 30;
}

/** What the supervisor, Patroni and the agent do in one pod. */
export class SimulatedMember {
  isUp = false;
  /** It has started on the generation, and takes writes or streams. */
  role;
  #stop = {};

  constructor(
    public database,
    public pod,
    public volume,
  ) {}

  get name() {
    return this.pod.metadata.name;
  }

  get data() {
    return this.volume.data.get(this.volume.present);
  }

  #map = (key) => (this.database.cluster.objects.get(`ConfigMap/shop-db-${key}`).metadata.annotations ??= {});

  #supervise() {
    const { volume, pod } = this;
    const {
      run = volume.present,
      stop,
      lapse = Infinity,
      keep,
    } = JSON.parse(this.#map('config')['delivion.io/generation'] ?? '{}');
    if (stop && stop !== this.#stop.token) this.#stop = { token: stop, at: Date.now() };
    const isStopped = !!stop && Date.now() - this.#stop.at < lapse * 1000;
    if (isStopped || run !== volume.present) this.role = undefined;
    if (!isStopped) volume.present = run;
    this.isUp = !isStopped;
    if (keep && run === volume.present && this.data)
      for (const name of volume.data.keys()) if (name !== run && !keep.includes(name)) volume.data.delete(name);
    const kept = [...volume.data.keys()].filter((name) => name !== volume.present);
    const freeBytes = volume.freeBytes - kept.length * this.database.bytes;
    const isArchived = !this.database.failing.has('bucket');
    const report = { kept, swept: keep, freeBytes, ...(isStopped && { stopped: stop, isArchived }) };
    pod.metadata.annotations['delivion.io/generations'] = JSON.stringify(report);
  }

  /** Only a member that the sync key names may lead. */
  #runPatroni() {
    const { name, volume, database } = this;
    const [config, lock, sync] = ['config', 'leader', 'sync'].map(this.#map);
    if (!this.data && !config.initialize) volume.data.set(volume.present, { identifier: randomUUID(), rows: [] });
    const { primary } = database;
    if (primary && primary !== this && primary.volume.present === volume.present) {
      volume.data.set(volume.present, structuredClone(primary.data));
      Object.assign(sync, { leader: primary.name, sync_standby: name });
      return 'replica';
    }
    if (!this.data) return undefined;
    if (this.data.identifier !== (config.initialize ??= this.data.identifier)) throw new Error('system ID mismatch');
    if (this.data.isBroken) return undefined;
    const isEligible = !sync.leader || [sync.leader, sync.sync_standby].includes(name);
    if (lock.leader ? lock.leader !== name : !isEligible) return 'waiting';
    lock.leader = name;
    if (this.role !== 'primary') Object.assign(sync, { leader: name, sync_standby: '' });
    return 'primary';
  }

  #report() {
    const { role, database, volume } = this;
    const admin = decode(database.cluster.objects.get('Secret/shop-db-admin'));
    const { revision = '', archive, flush } = JSON.parse(admin['recovery.json'] ?? '{}');
    const { revision: setup = '' } = JSON.parse(admin['setup.json'] ?? '{}');
    const isAway = archive && database.failing.has('bucket');
    const failure = isAway ? { reason: 'ArchiveUnreachable', message: "The bucket doesn't answer." } : undefined;
    const ofPrimary = role === 'primary' && {
      flushed: flush && !isAway ? { token: flush.token, at: SINCE, freeBytes: 0 } : undefined,
      archive: archive && { since: SINCE, windows: [{ from: SINCE }], backups: [SINCE], failure },
    };
    return {
      secret: admin.revision,
      major: '17',
      setup,
      recovery: { revision, generation: volume.present, ...ofPrimary },
      provisioned: { revision: setup, refusals: [] },
      login: role && admin.revision,
      startFailed: this.data?.isBroken,
    };
  }

  step() {
    const { pod } = this;
    this.#supervise();
    if (this.isUp) this.role = this.#runPatroni();
    const { role } = this;
    const state = role
      ? {
          state: 'running',
          role: role === 'primary' ? role : 'replica',
          replication_state: role === 'replica' ? 'streaming' : undefined,
        }
      : { state: 'stopped', role: this.data ? 'replica' : 'uninitialized' };
    pod.metadata.annotations.status = this.isUp ? JSON.stringify(state) : undefined;
    pod.metadata.annotations['delivion.io/report'] = this.isUp ? JSON.stringify(this.#report()) : undefined;
    pod.status = {
      phase: 'Running',
      conditions: [{ type: 'Ready', status: role ? 'True' : 'False', lastTransitionTime: SINCE }],
      containerStatuses: [{ name: 'postgres', state: { running: {} } }],
    };
  }

  /** Its pod is gone. The lock expires, and a primary goes on without its standby. */
  end() {
    const [lock, sync] = ['leader', 'sync'].map(this.#map);
    if (lock.leader === this.name) delete lock.leader;
    if (this.role === 'replica' && this.database.primary) sync.sync_standby = '';
  }
}
