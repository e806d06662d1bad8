import {
  API_VERSION,
  type ApplicationResource,
  type ApplicationSpec,
  applicationSchema,
  fieldIssues,
  isTree,
  KIND,
  type ProcessSpec,
  RELEASE,
  WEB,
} from '@berth/application';
import { Refused } from '@berth/commands';
import { isPostgresUrl, isRedisUrl, withoutEarlierHomes } from './addresses.ts';
import { type Compose, interpolate, readCompose, type Service, wordsOf } from './compose.ts';
import { readEnvironment } from './environment.ts';
import { badFile, type File, kindOf, LONGEST_FILE } from './files.ts';
import { readProcfile } from './procfile.ts';
import { healthPathOf, keysLeftOut, portsOf, type Roles, rolesOf } from './services.ts';
import { type Holder, mountsOf, slug, unique, volumesOf } from './volumes.ts';

export interface Initialized {
  manifest: ApplicationResource;
  /** For the configuration. None of their values is in the manifest or the notes. */
  variables: Record<string, string>;
  /** All that isn't carried over, or is changed. */
  notes: string[];
}

const USUAL_PORT = 8000;

/** Overrides come last. */
export function composeOf(files: File[]): Compose | undefined {
  const isOverride = ({ name }: File): number => Number(name.includes('.override.'));
  const [first, ...more] = files
    .filter(({ name }) => kindOf(name) === 'compose')
    .sort((a, b) => isOverride(a) - isOverride(b));
  const twin = more.find((each) => !isOverride(each));
  if (twin) throw badFile(twin, `${first?.name} is a Compose file too. Give only one.`);
  return first && readCompose([first, ...more]);
}

function notesOnTheRest(
  { services, rest }: Compose,
  { postgres, redis, others }: Roles,
  expand: (text: string) => string,
): string[] {
  const own = (service: Service): string =>
    Object.keys(service)
      .filter((key) => key !== 'name')
      .join(', ');
  const mounts = (service: Service): string =>
    mountsOf(service, expand)
      .map(({ source, target }) => source ?? target)
      .join(', ');
  const sources = services.flatMap((each) => mountsOf(each, expand)).map(({ source }) => source);
  return [
    postgres &&
      `services.${postgres.name} becomes Berth's Postgres 17, without its ${own(postgres)}. Bring its data with berth db import.`,
    redis && `services.${redis.name} becomes Berth's Redis, which starts empty, without its ${own(redis)}.`,
    ...others.map(
      (each) =>
        `services.${each.name} is left out${each.volumes ? `, with its volumes ${mounts(each)}` : ''}: it is ${each.profiles?.length ? 'in a profile' : 'no process of this image'}. Give it an Application of its own, if you need it.`,
    ),
    ...Object.keys(isTree(rest.volumes) ? rest.volumes : {}).map(
      (name) => !sources.includes(name) && `volumes.${name} is left out, since no service mounts it.`,
    ),
    ...Object.keys(rest).map((key) => !/^(x-.*|version|name|volumes)$/.test(key) && `${key} is left out.`),
  ].flatMap((note) => note || []);
}

/** `files` may also hold those that a Compose file names in `env_file`. Throws `Refused`. */
export function initApplication(files: File[], options: { name: string; image?: string }): Initialized {
  for (const file of files) if (file.text.length > LONGEST_FILE) throw badFile(file, 'It is larger than 1 MiB.');
  const [procfile] = files.filter(({ name }) => kindOf(name) === 'procfile').map(readProcfile);
  const compose = composeOf(files);
  if (!procfile && !compose && !files.some(({ name }) => kindOf(name)))
    throw new Refused({ kind: 'input', message: 'There is no Procfile, Compose file or .env.' });
  const [notes, unset, roles] = [[] as string[], new Set<string>(), rolesOf(compose?.services ?? [])];
  const { web, release, workers, postgres, redis } = roles;
  const services = [web, ...workers, release].flatMap((each) => each ?? []);
  const { dotenv, variables: all } = readEnvironment(files, services, unset, notes);
  const expand = (text: string): string => interpolate(text, dotenv, unset);
  const replicasOf = ({ deploy }: Service): number => Number(expand(deploy?.replicas ?? '1'));
  const words = ({ name }: Service, given: Service['command']): string[] | undefined => {
    try {
      return wordsOf(given, dotenv, unset);
    } catch {
      throw badFile({ name: `services.${name}` }, 'A quote in its command is never closed.');
    }
  };
  const startOf = (service: Service): Pick<ProcessSpec, 'command' | 'args'> => {
    const [command, args] = [words(service, service.entrypoint), words(service, service.command)];
    return command?.length === 0 ? { command: args } : { command, args };
  };

  const processes: Record<string, ProcessSpec> = {};
  const holders: Holder[] = [
    ...(web ? [{ service: web, process: WEB, replicas: replicasOf(web) }] : []),
    ...(release ? [{ service: release, replicas: 1 }] : []),
  ];
  const ofProcfile = [...(procfile?.keys() ?? [])].filter((name) => name !== WEB && name !== RELEASE);
  const ofCompose = workers.map(({ name }) => name).filter((name) => !ofProcfile.includes(name));
  for (const name of [...ofProcfile, ...(procfile ? [] : ofCompose)]) {
    const [service, command] = [workers.find((each) => each.name === name), procfile?.get(name)];
    const process = unique(slug(name) || 'worker', [WEB, RELEASE, ...Object.keys(processes)]);
    const [start, replicas] = [service && startOf(service), service ? replicasOf(service) : 1];
    const inherited = web && startOf(web).args ? [] : undefined;
    processes[process] = {
      ...(command ? { command } : { ...start, args: start?.args ?? (start?.command ? undefined : inherited) }),
      replicas: replicas === 1 ? undefined : replicas,
    };
    if (service) holders.push({ service, process, replicas });
  }
  for (const service of workers.filter((each) => !holders.some((holder) => holder.service === each))) {
    notes.push(`services.${service.name} is no process, since the Procfile doesn't have it.`);
    holders.push({ service, replicas: 1 });
  }

  const ports = web ? portsOf(web, expand) : [];
  const given = Number(all.PORT);
  if (ports.length === 0 && (given > 0 || procfile?.has(WEB))) ports.push(given > 0 ? given : USUAL_PORT);
  const port = ports.includes(given) ? given : ports[0];
  const image = options.image ?? (web?.image && expand(web.image));
  if (!image)
    notes.push(`No image is named, so the manifest says ${options.name}:1. Build and push one, and give its name.`);
  const start = procfile?.has(WEB) ? { command: procfile.get(WEB) } : web && startOf(web);
  const runsWeb = !procfile || procfile.has(WEB);
  if (!runsWeb) notes.push('The Procfile has no web process, so replicas is 0.');
  const migration = release && startOf(release);
  const command = procfile?.get(RELEASE) ?? (migration && [...(migration.command ?? []), ...(migration.args ?? [])]);
  const healthPath = web && healthPathOf(web);
  const extensions = ['postgis', 'vector'].filter((each) => postgres?.image?.includes(each));
  const replicas = runsWeb ? (holders[0]?.process === WEB ? holders[0].replicas : 1) : 0;
  const container: ApplicationSpec['template']['spec']['containers'][number] = {
    name: WEB,
    image: image || `${options.name}:1`,
    ...start,
    workingDir: web?.working_dir,
    ports: port ? [...new Set([port, ...ports])].map((containerPort) => ({ containerPort })) : undefined,
    env: port ? [{ name: 'PORT', value: String(port) }] : [],
  };
  const spec: ApplicationSpec = {
    replicas: replicas === 1 ? undefined : replicas,
    config: undefined,
    database:
      extensions.length > 0 ? { spec: { extensions } } : !!postgres || isPostgresUrl(all.DATABASE_URL) || undefined,
    redis: !!redis || isRedisUrl(all.REDIS_URL) || undefined,
    volumes: volumesOf(holders, expand, notes),
    healthCheck: port ? (healthPath ?? true) : undefined,
    release: command && { command },
    processes: Object.keys(processes).length > 0 ? processes : undefined,
    template: { spec: { containers: [container] } },
  };
  const { variables, env } = withoutEarlierHomes(
    all,
    spec,
    { application: options.name, postgres: postgres?.name, redis: redis?.name },
    notes,
  );
  container.env = [...(container.env ?? []), ...env];
  if (container.env.length === 0) delete container.env;
  spec.config = Object.keys(variables).length > 0 || undefined;

  for (const service of services) {
    const left = keysLeftOut(
      service,
      service === web ? ['ports', 'expose', 'working_dir', ...(healthPath && port ? ['healthcheck'] : [])] : [],
    );
    if (left.length > 0)
      notes.push(`services.${service.name}: ${left.join(', ')} ${left.length > 1 ? 'are' : 'is'} left out.`);
  }
  if ((web?.ports?.length ?? 0) > ports.length)
    notes.push(`services.${web?.name}.ports: ranges and UDP ports are left out.`);
  if (procfile && services.some((each) => each.command ?? each.entrypoint))
    notes.push("The commands are the Procfile's, and not those of the Compose file.");
  if (compose) notes.push(...notesOnTheRest(compose, roles, expand));
  if (unset.size > 0) notes.push(`No .env has a value for ${[...unset].join(', ')}.`);

  const manifest = JSON.parse(
    JSON.stringify({ apiVersion: API_VERSION, kind: KIND, metadata: { name: options.name }, spec }),
  ) as ApplicationResource;
  const [issue] = fieldIssues(applicationSchema.safeParse(manifest).error?.issues ?? []);
  if (issue)
    throw new Refused({
      kind: 'input',
      message: `These files make no valid Application. ${issue.path}: ${issue.message}.`,
    });
  return { manifest, variables, notes: [...new Set(notes)] };
}
