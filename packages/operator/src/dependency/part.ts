import { type Application, dependencyName, differ, MASK } from '@berth/application';
import { kinds } from '@berth/kube';
import { type CacheReader, type Part, type Preview, type Reader, randomSecret, type Sentences } from '@berth/plan';
import { type ObservedDependency, planDependencies } from './plan.ts';
import { SALT, variablesName, variablesOf } from './render.ts';

interface Observed {
  dependencies: ObservedDependency[];
  now: number;
}

/** By name, so that the order of their variables doesn't depend on how the manifest was sent. */
const entriesOf = (app: Application, read: CacheReader): Omit<ObservedDependency, 'salt'>[] =>
  Object.entries(app.dependencies ?? {})
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, dependency]) => ({
      name,
      dependency,
      served: read.dependency(dependency.manifest, dependencyName(app.name, name)),
    }));

async function observe(app: Application, read: Reader): Promise<Observed> {
  const dependencies = entriesOf(app, read).map(async (entry): Promise<ObservedDependency> => {
    const { connectionSecret } = entry.dependency;
    if (!connectionSecret) return { ...entry, salt: '' };
    const values = variablesOf((await read.secret(connectionSecret.name)) ?? {}, connectionSecret.prefix);
    const copy = await read.find(kinds.secret, variablesName(app, entry.name));
    const salt = copy?.metadata.annotations?.[SALT] ?? randomSecret();
    // Crossplane makes the Secret empty, and fills it later.
    return { ...entry, copy, salt, values: Object.keys(values).length > 0 ? values : undefined };
  });
  return { dependencies: await Promise.all(dependencies), now: read.now };
}

function effects(before: Preview | undefined, { app, read }: Preview): Sentences {
  const was = new Map(Object.entries(before?.app.dependencies ?? {}));
  const now = new Map(Object.entries(app.dependencies ?? {}));
  const titled = (name: string, kind: string): string => `${kind} ${dependencyName(app.name, name)}`;
  const left = [...was].filter(([name, { manifest }]) => now.get(name)?.manifest.kind !== manifest.kind);
  return [
    ...[...now].flatMap(([name, { manifest, connectionSecret, deletionPolicy = 'Retain' }]) => {
      const old = was.get(name)?.manifest.kind === manifest.kind ? was.get(name) : undefined;
      const [title, { problem, live } = {}] = [
        titled(name, manifest.kind),
        read.dependency(manifest, dependencyName(app.name, name)),
      ];
      const objectEffect = (): string | false => {
        if (problem?.state === 'stalled') return `The ${title} won't be made. ${problem.message}`;
        if (old) return differ(old.manifest, manifest) && `The ${title} is changed, and its operator acts on that.`;
        return live ? `The retained ${title} comes back.` : `The ${title} is made.`;
      };
      return [
        objectEffect(),
        connectionSecret &&
          differ(old?.connectionSecret, connectionSecret) &&
          `New pods wait for the Secret ${connectionSecret.name}, and get its keys as variables.`,
        deletionPolicy !== (old?.deletionPolicy ?? 'Retain') &&
          `Deleting the Application will ${deletionPolicy === 'Delete' ? 'delete' : 'keep'} the ${title}.`,
      ];
    }),
    ...left.map(([name, { manifest }]) => `The ${titled(name, manifest.kind)} is retained, until you purge it.`),
  ];
}

export const dependencyPart: Part<Observed> = {
  condition: 'DependenciesReady',
  components: ['dependency'],
  references: ({ dependencies = {} }) =>
    Object.values(dependencies).map(({ connectionSecret }) => connectionSecret?.name),
  observer: () => ({ observe }),
  assume: (app, read) => ({
    now: read.now,
    dependencies: entriesOf(app, read).map((entry) => ({
      ...entry,
      salt: MASK,
      values: entry.dependency.connectionSecret && {},
    })),
  }),
  plan: (app, { dependencies, now }) => planDependencies(app, dependencies, now),
  effects,
};
