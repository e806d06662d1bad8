import { type ApplicationSpec, MOST_VARIABLES, overriddenBy, WEB } from '@berth/application';
import type { Addresses } from './addresses.ts';
import type { Environment } from './environment.ts';
import { badInput } from './files.ts';
import type { Values } from './interpolation.ts';
import { unique } from './names.ts';
import type { Process } from './processes.ts';

type Env = { name: string; value: string }[];

/** Splits the variables into the configuration, and each process's references to it and to what Berth sets. */
export function placeVariables(
  { shared, own }: Environment,
  workers: Process[],
  { spec, addresses }: { spec: ApplicationSpec; addresses: Addresses },
  notes: string[],
): { variables: Record<string, string>; env: Map<string, Env> } {
  const variables: Values = new Map();
  const place = (process: string, values: Values): Env =>
    [...values].flatMap(([name, value]) => {
      const [by, next] = [overriddenBy(spec, name), addresses.successor(name, value)];
      if (by === 'the template' && process === WEB) return [];
      // A URL's scheme or number can say more than Berth's own does.
      if (by && by !== 'the template' && !next?.includes('://')) {
        notes.push(`${name} is left out, since Berth sets it for ${by}.`);
        return [];
      }
      if (next) {
        const hint = next.startsWith('$(PGHOST') ? ' The app must log in with PGUSER, PGPASSWORD and PGDATABASE.' : '';
        notes.push(
          `${name} is now ${next}.${/^[\w-]+-redis\b/.test(next) ? ' The app must log in with REDIS_PASSWORD.' : hint}`,
        );
        return { name, value: next };
      }
      const warning = addresses.warning(name, value);
      if (warning) notes.push(warning);
      if (process === WEB) {
        variables.set(name, value);
        return [];
      }
      const stored = unique(`${process.toUpperCase().replaceAll('-', '_')}_${name}`, [...variables.keys()], '_');
      variables.set(stored, value);
      notes.push(`${name} of the process ${process} is ${stored} in the configuration.`);
      return { name, value: `$(${stored})` };
    });
  const env = new Map([[WEB, place(WEB, shared)]]);
  for (const { name, service } of workers)
    env.set(name, place(name, (service && own.get(service)) ?? new Map<string, string>()));
  if (variables.size > MOST_VARIABLES)
    throw badInput(
      'These files',
      `They have ${variables.size} variables, and an Application has at most ${MOST_VARIABLES}.`,
    );
  return { variables: Object.fromEntries(variables), env };
}
