import { type Application, names } from '@berth/application';
import type { ConfigMap } from '@berth/kube';
import { type Desired, digest, ownedBy } from '@berth/plan';
import scripts from '../generated/scripts.json' with { type: 'json' };
import { SCRIPTS_VOLUME } from '../layout.ts';
import { localSettings } from '../members/patroni-config.ts';
import type { Observed } from '../observe.ts';

const configMap = (app: Application, suffix: string, data: Record<string, string>): ConfigMap =>
  ownedBy(app, 'database', {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `${names(app.name).database}-${suffix}` },
    data,
  });

const [MEMBER_SCRIPTS, JOB_SCRIPTS] = [digest(scripts.member), digest(scripts.jobs)];
const TEXTS = new Map(Object.entries({ ...scripts.member, ...scripts.jobs, ...scripts.volume }));

/** They run in Berth's Postgres image too, which has restic. */
export const VOLUME_SCRIPTS: Record<string, string> = scripts.volume;

/** Named after a digest of its content, since kubelet would otherwise change the files in running members. */
export function renderMemberScripts(app: Application): ConfigMap {
  const settings = JSON.stringify(localSettings(app), null, 2);
  const version = digest([MEMBER_SCRIPTS, settings]).slice(0, 8);
  return configMap(app, `scripts-${version}`, { ...scripts.member, 'patroni.yml': settings });
}

export const renderJobScripts = (app: Application): ConfigMap => configMap(app, 'jobs', scripts.jobs);

/** The members' ConfigMap has its content's digest in its name. */
export const desiredScripts = (app: Application): Desired<ConfigMap>[] =>
  [renderMemberScripts(app), renderJobScripts(app)].map((object) => ({
    object,
    hash: digest([object.metadata, JOB_SCRIPTS]),
  }));

/** Every database has the same scripts, so a cache needs their text only once. */
export function shareScripts({ data = {} }: ConfigMap): void {
  for (const [name, text] of Object.entries(data)) {
    const shared = TEXTS.get(name);
    if (shared === text) data[name] = shared;
  }
}

/** The scripts of an earlier Berth stay while a pod or a Job mounts them. */
export function earlierScripts({ pods, jobs, configMaps }: Observed, current: Desired[]): ConfigMap[] {
  const volumes = [...pods, ...jobs.map((job) => job.spec?.template)].flatMap((pod) => pod?.spec?.volumes ?? []);
  const mounted = new Set(volumes.map(({ name, configMap }) => name === SCRIPTS_VOLUME && configMap?.name));
  for (const { object } of current) mounted.delete(object.metadata.name);
  return configMaps.filter(({ metadata }) => mounted.has(metadata.name));
}
