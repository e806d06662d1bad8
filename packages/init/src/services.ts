import { type File, plainPath } from './files.ts';
import type { Interpolation } from './interpolation.ts';
import type { Service } from './service-schema.ts';

/** What each service of a Compose file becomes. */
export interface Roles {
  web?: Service;
  release?: Service;
  workers: Service[];
  postgres?: Service;
  redis?: Service;
  /** With the reason why each is left out. */
  others: Map<Service, string>;
}

const POSTGRES = /^(postgres(ql)?|postgis|pgvector|pgvecto-rs|pgautoupgrade|timescaledb(-ha)?)$/;
const REDIS = /^(redis|valkey|keydb)$/;
/** These stand beside an app, and often have the only published port. */
const HELPER =
  /^(nginx(-proxy)?|caddy|traefik|haproxy|mail(hog|pit|catcher|dev)|adminer|pgadmin4|pgbouncer|minio|mysql|mariadb|mongo|elasticsearch|opensearch|rabbitmq|memcached)$/;

export function contextOf({ keys: { build } }: Service): string | undefined {
  const path = typeof build === 'object' ? (build.context ?? '.') : build;
  return path === undefined ? undefined : plainPath(`${path}/`).replace(/\/+$/, '');
}

function buildOf(service: Service): string | undefined {
  const { dockerfile = 'Dockerfile', target = '' } = typeof service.keys.build === 'object' ? service.keys.build : {};
  return service.keys.build && [contextOf(service), plainPath(dockerfile), target].join('\n');
}

/** Those that `docker compose up` starts, and what they depend on. Where that is nothing, all count. */
function activeOf(services: Service[], interpolation: Interpolation): Service[] {
  const profiles = interpolation.values.get('COMPOSE_PROFILES')?.split(/\s*,\s*/) ?? [];
  const started = services.filter(
    ({ keys }) =>
      !keys.profiles?.length || keys.profiles.some((each) => profiles.includes(each) || profiles.includes('*')),
  );
  const needed = started.flatMap(({ keys }) => Object.keys(keys.depends_on ?? {}));
  return started.length > 0
    ? services.filter((each) => started.includes(each) || needed.includes(each.name))
    : services;
}

export function rolesOf(services: Service[], interpolation: Interpolation, procfile?: File): Roles {
  const images = new Map(services.map((each) => [each, interpolation.expand(each.keys.image ?? '')]));
  const runs = (pattern: RegExp) => (service: Service) =>
    pattern.test(images.get(service)?.split('@')[0]?.split('/').at(-1)?.split(':')[0] ?? '');
  const isPostgres = (each: Service): boolean =>
    runs(POSTGRES)(each) ||
    (!!each.keys.build &&
      /^(db|database|postgres(ql)?)$/.test(each.name) &&
      /postg/i.test(each.name + JSON.stringify(each.keys)));
  const isSameImage = (a: Service, b: Service): boolean =>
    (!!images.get(a) && images.get(a) === images.get(b)) || (!!buildOf(a) && buildOf(a) === buildOf(b));
  const runsOnce = ({ name }: Service): boolean =>
    /^(release|([a-z]+[-_]?)?migrat(e|or|ions?))$/.test(name) ||
    services.some(({ keys }) => keys.depends_on?.[name]?.condition === 'service_completed_successfully');
  const score = (service: Service): number =>
    (runsOnce(service) || HELPER.test(service.name) ? -8 : 0) +
    (service.keys.build ? 4 : 0) +
    (/^(web|app|webserver|server|django|rails)$/.test(service.name) ? 3 : 0) +
    ((service.keys.ports ?? service.keys.expose) ? 2 : 0) +
    (service.keys.depends_on ? 1 : 0);

  const active = activeOf(services, interpolation);
  const [postgres, redis] = [active.find(isPostgres), active.find(runs(REDIS))];
  const apps = active.filter((each) => !isPostgres(each) && !runs(REDIS)(each));
  const candidates = apps.filter((each) => !runs(HELPER)(each) || each.keys.build);
  // A web server is the app only where nothing else can be.
  if (candidates.length === 0 && !procfile) candidates.push(...apps.filter(runs(/^(nginx|caddy)$/)));
  const [web] = candidates.toSorted((a, b) => score(b) - score(a));
  const own = apps.filter((each) => web && each !== web && isSameImage(each, web));
  const starts = ({ keys }: Service): boolean => !!(keys.command ?? keys.entrypoint);
  const release = own.find((each) => runsOnce(each) && starts(each));
  const workers = own.filter((each) => !runsOnce(each) && (starts(each) || each.keys.environment));
  const why = (service: Service): string => {
    if (!active.includes(service)) return 'it is in a profile';
    if (!own.includes(service)) return 'it has another image. Give it an Application of its own, if you need it';
    return starts(service) ? 'it runs once, and there is one release command. Add it to that' : 'it has no command';
  };
  const others = services.filter((each) => ![web, release, postgres, redis, ...workers].includes(each));
  return { web, release, workers, postgres, redis, others: new Map(others.map((each) => [each, why(each)])) };
}
