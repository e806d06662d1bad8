import { type ApplicationSpec, names, overriddenBy } from '@berth/application';

type Values = Record<string, string>;

export interface Homes {
  application: string;
  /** The hosts of the services that Berth's database and Redis replace. */
  postgres?: string;
  redis?: string;
}

const OF_LOGIN: [RegExp, string][] = [
  [/USER(NAME)?$/, 'PGUSER'],
  [/PASS(WORD|WD)?$/, 'PGPASSWORD'],
  [/(NAME|DATABASE|_DB)$/, 'PGDATABASE'],
];

export const isPostgresUrl = (value = ''): boolean => /^postg(res|resql|is)(\+\w+)?:\/\//.test(value);
export const isRedisUrl = (value = ''): boolean => /^(rediss?|valkey):\/\//.test(value);

/** What takes the place of a variable that leads to the earlier database or Redis. */
function successor(
  name: string,
  value: string,
  all: Values,
  { application, postgres, redis }: Homes,
): string | undefined {
  const host = URL.parse(value)?.hostname ?? value.replace(/:\d+$/, '');
  if (isPostgresUrl(value)) return host === postgres || value === all.DATABASE_URL ? '$(DATABASE_URL)' : undefined;
  if (isRedisUrl(value)) return host === redis || value === all.REDIS_URL ? '$(REDIS_URL)' : undefined;
  if (/HOST|SERVER|ADDR/.test(name) && host === postgres) return value === host ? '$(PGHOST)' : '$(PGHOST):$(PGPORT)';
  if (/HOST|SERVER|ADDR/.test(name) && host === redis) return names(application).redis + value.slice(host.length);
  const [, variable] =
    (postgres &&
      /(^|_)(DB|DATABASE|POSTGRES(QL)?|PG|SQL)/.test(name) &&
      OF_LOGIN.find(([pattern]) => pattern.test(name))) ||
    [];
  return variable && `$(${variable})`;
}

/** Takes out the variables that Berth sets, and gives those that are to refer to Berth's as literals. */
export function withoutEarlierHomes(
  all: Values,
  spec: ApplicationSpec,
  homes: Homes,
  notes: string[],
): { variables: Values; env: { name: string; value: string }[] } {
  const [variables, env] = [{} as Values, [] as { name: string; value: string }[]];
  for (const [name, value] of Object.entries(all)) {
    const [by, next] = [overriddenBy(spec, name), successor(name, value, all, homes)];
    if (by && by !== 'the template') notes.push(`${name} is left out, since Berth sets it for ${by}.`);
    else if (next) env.push({ name, value: next });
    else if (!by) variables[name] = value;
  }
  for (const { name, value } of env)
    notes.push(
      `${name} is now ${value}${value.startsWith('$') ? '' : ', which needs the password in REDIS_PASSWORD'}.`,
    );
  return { variables, env };
}
