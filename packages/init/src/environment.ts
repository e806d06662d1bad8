import { MOST_VARIABLES, whyNoVariable } from '@berth/application';
import { readEnvFile } from './env-file.ts';
import { badInput, type File, fileAt, kindOf, plainPath } from './files.ts';
import { type Context, Interpolation, type Values } from './interpolation.ts';
import type { Service } from './service-schema.ts';

export const envFilesOf = ({ keys }: Service, interpolation: Interpolation): string[] =>
  (keys.env_file ?? []).map((each) => plainPath(interpolation.expand(typeof each === 'string' ? each : each.path)));

/** Compose takes `${NAME}` from the file `.env` alone. */
export function interpolationOf(files: File[]): Interpolation {
  const file = fileAt(files, '.env');
  return new Interpolation(file ? readEnvFile(file, [], new Map()) : new Map<string, string>());
}

export interface Environment {
  shared: Values;
  /** What a worker has and web hasn't, or has otherwise. */
  own: Map<Service, Values>;
  /** The files that were read. */
  paths: string[];
}

function inlineOf(service: Service, { interpolation }: Context): Values {
  const entries = Object.entries(service.keys.environment ?? {});
  if (entries.length > MOST_VARIABLES)
    throw badInput(service.at('environment'), `An Application has at most ${MOST_VARIABLES} variables.`);
  return new Map(
    entries.flatMap(([name, given]): [string, string][] => {
      const own = new Interpolation(interpolation.values);
      const value = own.expand(given ?? `\${${name}}`);
      const why = whyNoVariable(name, value);
      if (why) throw badInput(service.at('environment'), why);
      for (const each of own.unset) interpolation.unset.add(each);
      // An empty value is not the one that the app was meant to get.
      return !value && own.unset.size > 0 ? [] : [[name, value]];
    }),
  );
}

/** `app` has web first, whose values win. Only `workers` can have variables of their own. */
export function readEnvironment(
  files: File[],
  services: { all: Service[]; app: Service[]; workers: Service[] },
  context: Context,
): Environment {
  const { interpolation, notes } = context;
  const [shared, own, read] = [new Map<string, string>(), new Map<Service, Values>(), new Map<File, Values>()];
  const valuesOf = (file: File): Values => {
    const values =
      read.get(file) ?? readEnvFile(file, notes, services.all.length > 0 ? interpolation.values : undefined);
    read.set(file, values);
    return values;
  };
  const share = (place: string, values: Iterable<[string, string]>): void => {
    for (const [name, value] of values)
      if (name.startsWith('COMPOSE_')) notes.push(`${name} is left out, since it is for Compose itself.`);
      else if (!shared.has(name)) shared.set(name, value);
      else if (shared.get(name) !== value)
        notes.push(`${place}: its value of ${name} is left out, since web has another.`);
  };
  for (const service of services.app) {
    const ofFiles = envFilesOf(service, interpolation).flatMap((path) => {
      const file = fileAt(files, path);
      if (!file) notes.push(`${service.at('env_file')}: ${path} wasn't found, so its variables are missing.`);
      return file ? [...valuesOf(file)] : [];
    });
    if (service.keys.env_file?.some((each) => typeof each !== 'string' && each.format))
      notes.push(`${service.at('env_file')}: format is left out, so quotes and comments are read as in a .env.`);
    const inline = inlineOf(service, context);
    const all = [...new Map([...ofFiles, ...inline])];
    const isOwn = ([name, value]: [string, string]): boolean =>
      services.workers.includes(service) && (shared.has(name) ? shared.get(name) !== value : inline.has(name));
    own.set(service, new Map(all.filter(isOwn)));
    share(
      service.at('environment'),
      all.filter((each) => !isOwn(each)),
    );
  }
  // Another service's file has that service's secrets.
  const named = services.all.flatMap((each) => envFilesOf(each, interpolation)).map((path) => fileAt(files, path));
  const isLoose = (file: File): boolean =>
    file.name === '.env' ||
    (kindOf(file.name) === 'env' && !named.includes(file) && !/\b(test|dev|development|local|ci)\b/.test(file.name));
  for (const file of files.filter((each) => isLoose(each) && !read.has(each))) share(file.name, valuesOf(file));
  return { shared, own, paths: [...read.keys()].map(({ name }) => name) };
}
