import { whyNoVariable } from '@berth/application';
import { envFilesOf, environmentOf, interpolate, type Service } from './compose.ts';
import { baseName, type File, kindOf, readVariables } from './files.ts';

type Values = Record<string, string>;

export interface Environment {
  /** What Compose's `${NAME}` takes. */
  dotenv: Values;
  variables: Values;
}

/** All processes share one configuration, so the first service's value wins. */
export function readEnvironment(files: File[], services: Service[], unset: Set<string>, notes: string[]): Environment {
  const byPath = (path: string): File | undefined =>
    files.find(({ name }) => name === path.replace(/^\.\//, '')) ?? files.find(({ name }) => name === baseName(path));
  const main = byPath('.env');
  const dotenv = main ? readVariables(main) : {};
  const named = services.flatMap(envFilesOf);
  const variables = new Map<string, string>();
  const add = (place: string, values: Values): void => {
    for (const [name, value] of Object.entries(values)) {
      const why = whyNoVariable(name, value);
      if (why) notes.push(`${place}: a variable is left out. ${why}`);
      else if (!variables.has(name)) variables.set(name, value);
      else if (variables.get(name) !== value)
        notes.push(`${place}: its own value of ${name} is left out, since all processes share the configuration.`);
    }
  };
  for (const service of services) {
    const ofFiles = envFilesOf(service)
      .map(byPath)
      .flatMap((file) => (file ? Object.entries(readVariables(file)) : []));
    const own = environmentOf(service).flatMap(([name, value]): [string, string][] => {
      const text = interpolate(value ?? `\${${name}}`, dotenv, unset);
      // An empty value is not the one that the app was meant to get.
      return !text && (value === null || /\$\{?\w/.test(value)) ? [] : [[name, text]];
    });
    add(`services.${service.name}`, Object.fromEntries([...ofFiles, ...own]));
  }
  for (const path of new Set(named.filter((each) => !byPath(each))))
    notes.push(`env_file: ${path} wasn't found, so its variables are missing.`);
  const used = named.map(byPath);
  for (const file of files.filter((each) => kindOf(each.name) === 'env' && !used.includes(each)))
    add(file.name, readVariables(file));
  return { dotenv, variables: Object.fromEntries(variables) };
}
