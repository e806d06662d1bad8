import type { ApplicationSpec, PodTemplate } from '@berth/application';

type Container = PodTemplate['spec']['containers'][number];
type Program = Pick<Container, 'command' | 'args' | 'env'> & { owner: string };

export const containersOf = ({ template: { spec } }: ApplicationSpec): Container[] => [
  ...(spec.initContainers ?? []),
  ...spec.containers,
];

/** All that has a command or variables. */
export function programsOf(spec: ApplicationSpec): Program[] {
  return [
    ...containersOf(spec).map((container) => ({ ...container, owner: `the container ${container.name}` })),
    ...Object.entries(spec.processes ?? {}).map(([name, process]) => ({ ...process, owner: `the process ${name}` })),
    { command: spec.release?.command, owner: 'the release' },
  ];
}

/** The texts in which Kubernetes expands `$(NAME)`, each with its place. */
const expandedTexts = (spec: ApplicationSpec): [place: string, text: string][] =>
  programsOf(spec).flatMap(({ owner, command, args, env }) => [
    ...[...(command ?? []), ...(args ?? [])].map((word): [string, string] => [`The command of ${owner}`, word]),
    ...(env ?? []).map(({ name, value }): [string, string] => [`The variable ${name} of ${owner}`, value ?? '']),
  ]);

/** Only for new text, since `$$` may be meant. It always is in `$$(NAME)`. */
function halvedDollars(spec: ApplicationSpec, before?: ApplicationSpec): string[] {
  const known = new Set(before && expandedTexts(before).map(([, text]) => text));
  return expandedTexts(spec)
    .filter(([, text]) => /\$\$(?![$(])/.test(text) && !known.has(text))
    .map(([place]) => `${place} has $$, which Kubernetes passes on as a single $. For two, write $$$$.`);
}

const doubledVariables = (spec: ApplicationSpec): string[] =>
  programsOf(spec).flatMap(({ owner, env }) =>
    [...Map.groupBy(env ?? [], ({ name }) => name)]
      .filter(([, same]) => same.length > 1)
      .map(([name]) => `The variable ${name} of ${owner} is set more than once. Only the last value counts.`),
  );

const PROBES = { readinessProbe: 'readiness', livenessProbe: 'liveness', startupProbe: 'startup' } as const;

/** A number can reach any container of the pod, and a name only the probe's own. */
function strayProbes(spec: ApplicationSpec, before?: ApplicationSpec): string[] {
  const numbers = (of: ApplicationSpec): number[] =>
    containersOf(of).flatMap(({ ports }) => (ports ?? []).map(({ containerPort }) => containerPort));
  const [declared, earlier] = [new Set(numbers(spec)), new Set(before && numbers(before))];
  return containersOf(spec).flatMap((container) =>
    (Object.keys(PROBES) as (keyof typeof PROBES)[]).flatMap((field) => {
      const { httpGet, tcpSocket, grpc } = container[field] ?? {};
      const port = (httpGet ?? tcpSocket ?? grpc)?.port;
      if (port === undefined || (httpGet ?? tcpSocket)?.host) return [];
      const isStray =
        typeof port === 'string'
          ? !container.ports?.some(({ name }) => name === port)
          : !declared.has(port) && (!!container.ports?.length || earlier.has(port));
      return isStray
        ? `The ${PROBES[field]} probe of the container ${container.name} checks the port ${port}, which isn't declared. If nothing listens there, the probe fails.`
        : [];
    }),
  );
}

/** What Kubernetes accepts in a template, and is still unlikely to be meant. No warning quotes a value. */
export function templateWarnings(spec: ApplicationSpec, before?: ApplicationSpec): string[] {
  return [...new Set([...halvedDollars(spec, before), ...doubledVariables(spec), ...strayProbes(spec, before)])];
}
