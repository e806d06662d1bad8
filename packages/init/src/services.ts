import type { Service } from './compose.ts';

/** What each service of a Compose file becomes. */
export interface Roles {
  web?: Service;
  release?: Service;
  workers: Service[];
  postgres?: Service;
  redis?: Service;
  /** With another image than the app's, or in a profile. */
  others: Service[];
}

const repository = ({ image = '' }: Service): string => image.replace(/[:@][^/]*$/, '');
const isPostgres = (service: Service): boolean =>
  /(^|\/)(postgres(ql)?|postgis|pgvector|timescaledb(-ha)?)$/.test(repository(service));
const isRedis = (service: Service): boolean => /(^|\/)(redis|valkey|keydb)$/.test(repository(service));
/** These stand beside an app, and often have the only published port. */
const isHelper = (service: Service): boolean =>
  /(^|\/)(nginx|caddy|traefik|haproxy|mailhog|mailpit|mailcatcher|adminer|pgadmin4|minio|mysql|mariadb|mongo|elasticsearch|opensearch|rabbitmq|memcached)$/.test(
    repository(service),
  );

function isSameImage(a: Service, b: Service): boolean {
  const context = ({ build }: Service): string =>
    JSON.stringify(typeof build === 'string' ? { context: build } : build).replace('"./"', '"."');
  return a.image && b.image ? a.image === b.image : !!a.build && !!b.build && context(a) === context(b);
}

export function rolesOf(services: Service[]): Roles {
  const active = services.filter(({ profiles }) => !profiles?.length);
  const [postgres, redis] = [active.find(isPostgres), active.find(isRedis)];
  const apps = active.filter((each) => !isPostgres(each) && !isRedis(each));
  const awaited = services.flatMap(({ depends_on: all = {} }) =>
    Array.isArray(all)
      ? []
      : Object.keys(all).filter((name) => all[name]?.condition === 'service_completed_successfully'),
  );
  const runsOnce = ({ name }: Service): boolean =>
    awaited.includes(name) || /^(release|(db[-_]?)?migrat(e|ions?))$/.test(name);
  const score = (service: Service): number =>
    (isHelper(service) ? -8 : 0) +
    (runsOnce(service) ? -8 : 0) +
    (service.build ? 4 : 0) +
    (/^(web|app|webserver|server)$/.test(service.name) ? 3 : 0) +
    ((service.ports ?? service.expose) ? 2 : 0);
  const [web] = apps.toSorted((a, b) => score(b) - score(a));
  const own = apps.filter((each) => web && each !== web && isSameImage(each, web));
  const release = own.find((each) => runsOnce(each) && (each.command ?? each.entrypoint));
  const workers = own.filter((each) => !runsOnce(each));
  return {
    web,
    release,
    workers,
    postgres,
    redis,
    others: services.filter((each) => ![web, release, postgres, redis, ...workers].includes(each)),
  };
}

const CARRIED = [
  'name',
  'image',
  'command',
  'entrypoint',
  'environment',
  'env_file',
  'volumes',
  'depends_on',
  'restart',
  'deploy',
];

/** The keys of a service of the app that the manifest has no trace of. */
export function keysLeftOut(service: Service, also: string[]): string[] {
  const ofDeploy = Object.keys(service.deploy ?? {}).flatMap((key) => (key === 'replicas' ? [] : `deploy.${key}`));
  const carried = [...CARRIED, ...also];
  return [...Object.keys(service).filter((key) => !carried.includes(key) && !key.startsWith('x-')), ...ofDeploy];
}

/** The container's TCP ports, as far as they are single ones. */
export const portsOf = ({ ports = [], expose = [] }: Service, expand: (text: string) => string): number[] => [
  ...new Set(
    [...ports, ...expose].flatMap((port) => {
      const text = expand(typeof port === 'string' ? port : `${port.target}/${port.protocol ?? 'tcp'}`);
      const number = Number(/(?:^|:)(\d{1,5})(\/tcp)?$/.exec(text.trim())?.[1]);
      return number > 0 && number < 65_536 ? number : [];
    }),
  ),
];

/** From a health check that asks the service itself. */
export const healthPathOf = ({ healthcheck }: Service): string | undefined =>
  /\b(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?::[^/\s]+)?(\/[\w./-]*)/.exec([healthcheck?.test].flat().join(' '))?.[1];
