import { MAX_PROCESSES, type ProcessSpec, RELEASE, WEB } from '@berth/application';
import { split } from 'shlex';
import { badInput } from './files.ts';
import type { Context } from './interpolation.ts';
import { slug, unique } from './names.ts';
import type { Procfile } from './procfile.ts';
import type { Service } from './service-schema.ts';
import type { Roles } from './services.ts';
import { literally } from './shell.ts';

type Start = Pick<ProcessSpec, 'command' | 'args'>;

export interface Process {
  name: string;
  start: Start;
  replicas: number;
  service?: Service;
}

export interface Processes {
  web: Process;
  workers: Process[];
  release?: string[];
}

/** A variable stays a reference, so that its value isn't in the manifest. */
function wordsOf(
  service: Service,
  key: 'command' | 'entrypoint',
  { interpolation, notes }: Context,
): string[] | undefined {
  const given = service.keys[key];
  // No file has these two characters: NUL is refused, and a lone surrogate is no text.
  const expand = (text: string): string => interpolation.expand(text, (name) => `\0${name}\ud800`);
  let words: string[] | undefined;
  try {
    words = typeof given === 'string' ? split(expand(given)) : given?.map(expand);
  } catch {
    throw badInput(service.at(key), 'A quote is never closed.');
  }
  for (const name of typeof given === 'string' ? (words ?? []).map((word) => word.slice(1, -1)) : [])
    if (/\s/.test(interpolation.values.get(name) ?? ''))
      notes.push(`${service.at(key)}: ${name} is one argument now, though its value has several words.`);
  return words?.map((word) => literally(word).replaceAll('\0', '$(').replaceAll('\ud800', ')'));
}

function startOf(service: Service, context: Context): Start {
  const [command, args] = [wordsOf(service, 'entrypoint', context), wordsOf(service, 'command', context)];
  const some = (words?: string[]): string[] | undefined => (words?.length ? words : undefined);
  return command?.length === 0 ? { command: some(args) } : { command, args: some(args) };
}

function replicasOf(service: Service | undefined, { interpolation }: Context): number {
  const text = interpolation.expand(service?.keys.deploy?.replicas ?? service?.keys.scale ?? '').trim() || '1';
  if (service && !/^\d{1,6}$/.test(text))
    throw badInput(
      service.at(service.keys.deploy?.replicas ? 'deploy' : 'scale'),
      'The replicas must be a whole number.',
    );
  return Number(text);
}

/** Kubernetes has no way back to the image's own entrypoint from a command that replaces it. */
function wholeCommand(service: Service, context: Context): string[] {
  const { command, args = [] } = startOf(service, context);
  if (!service.keys.entrypoint)
    context.notes.push(
      `${service.at('command')} runs without the image's ENTRYPOINT. If it needs that, put it in front.`,
    );
  return [...(command ?? []), ...args];
}

function ofCompose(services: Service[], web: Start, context: Context): Process[] {
  return services.flatMap((service) => {
    const [start, { name }, replicas] = [startOf(service, context), service, replicasOf(service, context)];
    if (start.command || !web.command)
      return {
        name,
        service,
        replicas,
        start: { ...start, args: start.args ?? (!start.command && web.args ? [] : undefined) },
      };
    if (start.args) return { name, service, replicas, start: { command: wholeCommand(service, context) } };
    context.notes.push(`${service.at()} has no command, so it runs that of web. Give it one.`);
    return { name, service, replicas, start };
  });
}

/** A line takes its replicas, variables and volumes from the service of its name, or else the one that runs its program. */
function ofProcfile(procfile: Procfile, services: Service[], context: Context): Process[] {
  const lines = [...procfile].filter(([name]) => name !== WEB && name !== RELEASE);
  const free = new Set(services.filter(({ name }) => !procfile.has(name.toLowerCase())));
  const programOf = (words: string[]): string | undefined =>
    words
      .flatMap((word) => word.split(/\s+/))
      .filter((word) => !/^(sh|bash|-c|bundle|exec|npx|\w+=.*)$/.test(word))
      .join(' ')
      .split(' -')[0];
  const processes = lines.map(([name, { command, place }]): Process => {
    const service =
      services.find((each) => each.name.toLowerCase() === name) ??
      [...free].find(({ keys }) => programOf([keys.command ?? []].flat()) === programOf(command));
    if (service) free.delete(service);
    const isByHand = /^(console|shell|rake)$/.test(name);
    if (isByHand) context.notes.push(`${place}: ${name} has no replicas, since it is run by hand. Use berth run.`);
    return { name, service, start: { command }, replicas: isByHand ? 0 : replicasOf(service, context) };
  });
  for (const service of free) context.notes.push(`${service.at()} is no process, since the Procfile doesn't have it.`);
  return processes;
}

export function processesOf(procfile: Procfile | undefined, roles: Roles, context: Context): Processes {
  const { notes } = context;
  const line = procfile?.get(WEB);
  const start = line ? { command: line.command } : roles.web ? startOf(roles.web, context) : {};
  const isIdle = procfile && !line && !roles.web?.keys.ports;
  if (isIdle) notes.push('The Procfile has no web process, so replicas is 0.');
  const workers = procfile ? ofProcfile(procfile, roles.workers, context) : ofCompose(roles.workers, start, context);
  const excess = workers[MAX_PROCESSES]?.service;
  if (excess) throw badInput(excess.at(), `An Application has at most ${MAX_PROCESSES} processes beside web.`);
  const taken = [WEB, RELEASE];
  for (const worker of workers) {
    const name = unique(slug(worker.name) || 'worker', taken);
    if (name !== worker.name) notes.push(`The process ${worker.name} is named ${name}.`);
    taken.push((worker.name = name));
  }
  const replaced = [
    line && roles.web,
    procfile?.has(RELEASE) && roles.release,
    ...(procfile ? workers.map((each) => each.service) : []),
  ];
  for (const service of replaced)
    for (const key of ['entrypoint', 'command'] as const)
      if (service && service.keys[key]) notes.push(`${service.at(key)} gives way to the Procfile's.`);
  return {
    web: { name: WEB, start, service: roles.web, replicas: isIdle ? 0 : replicasOf(roles.web, context) },
    workers,
    release: procfile?.get(RELEASE)?.command ?? (roles.release && wholeCommand(roles.release, context)),
  };
}
