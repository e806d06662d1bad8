import { isTree, pastedYaml } from '@berth/application';
import { split } from 'shlex';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { badFile, type File } from './files.ts';
import { literally } from './procfile.ts';

type Tree = Record<string, unknown>;
type Values = Record<string, string>;

const words = z.union([z.string(), z.array(z.string())]);

// Every scalar is read as text, so that 0123 and 1.10 stay as they are.
const serviceSchema = z.looseObject({
  image: z.string().optional(),
  command: words.optional(),
  entrypoint: words.optional(),
  working_dir: z.string().optional(),
  environment: z.union([z.array(z.string()), z.record(z.string(), z.string().nullable())]).optional(),
  env_file: z.union([z.string(), z.array(z.union([z.string(), z.object({ path: z.string() })]))]).optional(),
  ports: z.array(z.union([z.string(), z.object({ target: z.string(), protocol: z.string().optional() })])).optional(),
  expose: z.array(z.string()).optional(),
  volumes: z
    .array(
      z.union([
        z.string(),
        z.object({
          type: z.string().optional(),
          source: z.string().optional(),
          target: z.string(),
          read_only: z.string().optional(),
        }),
      ]),
    )
    .optional(),
  healthcheck: z.looseObject({ test: words.optional() }).optional(),
  deploy: z.looseObject({ replicas: z.string().optional() }).optional(),
  depends_on: z
    .union([z.array(z.string()), z.record(z.string(), z.looseObject({ condition: z.string().optional() }).nullable())])
    .optional(),
  profiles: z.array(z.string()).optional(),
});

export type Service = z.infer<typeof serviceSchema> & { name: string };

export interface Compose {
  services: Service[];
  /** All that stands beside `services`. */
  rest: Tree;
}

const MOST_SERVICES = 100;
/** An override adds to these lists, and replaces any other. */
const ADDED = ['ports', 'expose', 'volumes', 'env_file'];

const asMap = (list: unknown): unknown =>
  Array.isArray(list)
    ? Object.fromEntries(
        list
          .map(String)
          .map((each) => [each.replace(/=.*/s, ''), each.includes('=') ? each.slice(each.indexOf('=') + 1) : null]),
      )
    : list;

function merged(base: unknown, over: unknown, key = ''): unknown {
  const [a, b] = key === 'environment' ? [asMap(base), asMap(over)] : [base, over];
  if (isTree(a) && isTree(b))
    return {
      ...a,
      ...Object.fromEntries(Object.entries(b).map(([name, value]) => [name, merged(a[name], value, name)])),
    };
  return ADDED.includes(key) && Array.isArray(a) && Array.isArray(b)
    ? [...new Set<unknown>([...(a as unknown[]), ...(b as unknown[])])]
    : b;
}

function parse(file: File): Tree {
  const { text, problem } = pastedYaml(file.text);
  if (problem) throw badFile(file, problem);
  // A closing Markdown fence starts an empty document.
  const document = parseDocument(text.replace(/\n---\s*$/, '\n'), {
    schema: 'failsafe',
    customTags: ['null'],
    merge: true,
    logLevel: 'silent',
  });
  const [error] = document.errors;
  // The library's own message quotes the line.
  if (error)
    throw badFile(
      file,
      `Line ${error.linePos?.[0].line} is not valid YAML: ${error.code.toLowerCase().replaceAll('_', ' ')}.`,
    );
  try {
    // JSON refuses an alias that contains itself.
    const tree: unknown = JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: 1000 })));
    if (isTree(tree) && isTree(tree.services ?? {})) return tree;
  } catch {
    throw badFile(file, 'An alias has no anchor, or they make it too large.');
  }
  throw badFile(file, 'It is no Compose file.');
}

function extended(all: Tree, name: string, seen: string[] = []): unknown {
  const { extends: from, ...own } = isTree(all[name]) ? all[name] : {};
  const base = isTree(from) ? !from.file && from.service : from;
  return typeof base === 'string' && Object.hasOwn(all, base) && !seen.includes(base)
    ? merged(extended(all, base, [...seen, name]), own)
    : (all[name] ?? {});
}

/** Later files override earlier ones. */
export function readCompose(files: [File, ...File[]]): Compose {
  const { services: all = {}, ...rest } = files.map(parse).reduce((a, b) => merged(a, b) as Tree) as Tree & {
    services?: Tree;
  };
  const names = Object.keys(all);
  if (names.length === 0 || names.length > MOST_SERVICES)
    throw badFile(files[0], `It must have from 1 to ${MOST_SERVICES} services.`);
  const services = names.map((name) => {
    const given = extended(all, name);
    const { data, error } = serviceSchema.safeParse(
      isTree(given) ? Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)) : given,
    );
    if (!data)
      throw badFile(
        files[0],
        `${['services', name, ...(error.issues[0]?.path ?? [])].join('.')} has a form that Compose doesn't know.`,
      );
    return { ...data, name };
  });
  return { services, rest };
}

const REFERENCE = /\$\$|\$(\w+)|\$\{(\w+)(?:(:?)([-?+])((?:[^{}]|\{[^{}]*\})*))?\}/g;

/** Compose's `${NAME:-default}`. `found` gives what stands for a variable that is set, and `unset` collects the others. */
export function interpolate(
  text: string,
  values: Values,
  unset: Set<string>,
  found = (name: string): string => values[name] ?? '',
): string {
  return text.replaceAll(
    REFERENCE,
    (_, bare?: string, braced?: string, colon?: string, operator?: string, other: string = '') => {
      const name = bare ?? braced;
      if (name === undefined) return '$';
      const isSet = Object.hasOwn(values, name) && !(colon && !values[name]);
      if (operator === (isSet ? '+' : '-')) return interpolate(other, values, unset, found);
      if (!isSet && operator !== '+') unset.add(name);
      return isSet ? found(name) : '';
    },
  );
}

/** A variable stays a reference, so that its value isn't in the manifest. */
export function wordsOf(
  given: string | string[] | undefined,
  values: Values,
  unset: Set<string>,
): string[] | undefined {
  const all = typeof given === 'string' ? split(given) : given;
  return all?.map((word) => literally(interpolate(word, values, unset, (name) => `\0(${name})`)).replaceAll('\0', '$'));
}

export const environmentOf = ({ environment = {} }: Service): [string, string | null][] =>
  Object.entries(asMap(environment) as Record<string, string | null>);

export const envFilesOf = ({ env_file: given = [] }: Service): string[] =>
  [given].flat().map((each) => (typeof each === 'string' ? each : each.path));
