import { isTree } from '@berth/application';
import { badInput, baseName, type File, fileAt, kindOf, plainPath } from './files.ts';
import { inLongForm, merged, without } from './merge.ts';
import { type Service, serviceSchema } from './service-schema.ts';
import { readYaml, type Tree, type YamlTree } from './yaml-tree.ts';

export interface Compose {
  services: Service[];
  /** All that stands beside `services`. */
  rest: Tree;
  at: (...path: string[]) => string;
  /** The paths that it was read from, and those that `extends` names in vain. */
  paths: string[];
}

type Source = YamlTree & { name: string };

const MOST_SERVICES = 100;
/** In Compose's order of preference. */
const USUAL = ['compose.yaml', 'compose.yml', 'docker-compose.yml', 'docker-compose.yaml'];

function chosen(files: File[]): File[] {
  const all = files.filter(({ name }) => kindOf(name) === 'compose');
  const override = all.find(({ name }) => /^(docker-)?compose\.override\.ya?ml$/.test(name));
  const others = all.filter((each) => each !== override);
  const usual = USUAL.flatMap((name) => others.filter((each) => each.name === name));
  const [main, rival] = usual.length > 0 ? usual.slice(0, 1) : others.filter(({ name }) => name === baseName(name));
  if (rival) throw badInput(rival.name, `${main?.name} is a Compose file too. Name the one to read compose.yaml.`);
  return [main, override].flatMap((each) => each ?? []);
}

function load(file: File): Source {
  const { tree, lines, discarded } = readYaml(file);
  const all = tree.services ?? {};
  if (!isTree(all)) throw badInput(`${file.name}:${lines.get('services')}`, 'services must be a mapping.');
  const services = Object.fromEntries(Object.entries(all).map(([name, each]) => [name, inLongForm(each)]));
  return { name: file.name, tree: { ...tree, services }, lines, discarded };
}

/** The last file that has the key, or else what it is in. */
function placeIn(sources: Source[], path: string[]): string {
  for (let length = Math.min(path.length, 3); length > 0; length--) {
    const key = path.slice(0, length).join('.');
    const source = (length === 3 ? sources.toReversed() : sources).find(({ lines }) => lines.has(key));
    if (source) return `${source.name}:${source.lines.get(key)}: ${path.join('.')}`;
  }
  return `${sources[0]?.name}: ${path.join('.')}`;
}

const inFolderOf = (file: string, path: string): string =>
  path.startsWith('/') ? path : plainPath(file.replace(/[^/]*$/, '') + path);

/** Resolves `extends`. One whose file is missing stays in the service, and so is named as left out. */
function extender(files: File[], sources: Source[], paths: string[]): (all: Tree, name: string) => unknown {
  const loaded = new Map<File, Tree>();
  const servicesIn = (path: string): Tree | undefined => {
    const file = fileAt(files, path);
    paths.push(file?.name ?? path);
    if (file && !loaded.has(file)) loaded.set(file, load(file).tree.services as Tree);
    return file && loaded.get(file);
  };
  const moved = (service: Tree, file: string): Tree =>
    Array.isArray(service.env_file)
      ? {
          ...service,
          env_file: service.env_file.map((each: unknown) => (typeof each === 'string' ? inFolderOf(file, each) : each)),
        }
      : service;
  function extended(all: Tree, name: string, file: string, chain: string[]): unknown {
    const given = all[name];
    if (!isTree(given)) return given;
    const { extends: from, ...own } = moved(given, file);
    if (from === undefined) return own;
    const { service: base, file: other } = isTree(from) ? from : { service: from, file: undefined };
    const path = typeof other === 'string' ? inFolderOf(file, other) : file;
    const home = other ? servicesIn(path) : all;
    if (!home) return { ...own, extends: from };
    const place = placeIn(sources, ['services', chain[0] ?? name, 'extends']);
    if (typeof base !== 'string' || !Object.hasOwn(home, base)) throw badInput(place, 'It names no service.');
    if (chain.length >= 10) throw badInput(place, 'It leads in a circle, or through more than 10 services.');
    const inherited = extended(home, base, path, [...chain, name]);
    const discarded = sources.flatMap((each) => each.discarded).filter(([, service]) => !file && service === name);
    return merged(isTree(inherited) ? discarded.reduce((tree, at) => without(tree, at.slice(2)), inherited) : {}, own);
  }
  return (all, name) => extended(all, name, '', []);
}

export function composeOf(files: File[]): Compose | undefined {
  const sources = chosen(files).map(load);
  if (sources.length === 0) return undefined;
  const { services: given, ...rest } = sources.reduce<Tree>(
    (base, { tree, discarded }) => merged(discarded.reduce(without, base), tree) as Tree,
    {},
  );
  const at = (...path: string[]): string => placeIn(sources, path);
  const [all, paths] = [given as Tree, sources.map(({ name }) => name)];
  const [names, extended] = [Object.keys(all), extender(files, sources, paths)];
  if (names.length === 0 || names.length > MOST_SERVICES)
    throw badInput(at('services'), `It must have from 1 to ${MOST_SERVICES} services.`);
  const services = names.map((name): Service => {
    const place = (key?: string): string => at('services', name, ...(key ? [key] : []));
    const { data, error } = serviceSchema.safeParse(extended(all, name));
    // A deeper path could be a value that YAML took for a key.
    if (!data) throw badInput(place(error.issues[0]?.path[0]?.toString()), "Compose doesn't know this form.");
    return { name, keys: data, at: place };
  });
  return { services, rest, at, paths };
}
