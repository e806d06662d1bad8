import type { Context, Values } from './interpolation.ts';
import type { Process } from './processes.ts';
import type { Service } from './service-schema.ts';

export const USUAL_PORT = 8000;
const MOST_IN_RANGE = 10;

const asPort = (text = ''): number[] =>
  /^\d+$/.test(text) && Number(text) > 0 && Number(text) < 65_536 ? [Number(text)] : [];

function declaredBy(service: Service, key: 'ports' | 'expose', { interpolation, notes }: Context): number[] {
  return (service.keys[key] ?? []).flatMap((port, index) => {
    const text = interpolation.expand(typeof port === 'string' ? port : `${port.target}/${port.protocol ?? 'tcp'}`);
    const [, first, last = first] = /(?:^|:)(\d+)(?:-(\d+))?(?:\/tcp)?$/i.exec(text.trim()) ?? [];
    const length = Number(last) - Number(first) + 1;
    const all =
      length <= MOST_IN_RANGE ? Array.from({ length }, (_, step) => asPort(`${Number(first) + step}`)).flat() : [];
    if (all.length === 0)
      notes.push(
        `${service.at(key)}: entry ${index + 1} is left out. It is UDP, a range of over ${MOST_IN_RANGE}, or no port.`,
      );
    return all;
  });
}

/** The container's TCP ports. The first is PORT. */
export function portsOf({ service, start, replicas }: Process, variables: Values, context: Context): number[] {
  const declared = service ? [...declaredBy(service, 'ports', context), ...declaredBy(service, 'expose', context)] : [];
  const line = [...(start.command ?? []), ...(start.args ?? [])].join(' ');
  const [, inCommand] = /(?:\s(?:-p|--port)[ =]?|\bPORT=|(?:0\.0\.0\.0|\[::\]|[\s=]):)(\d+)\b/.exec(line) ?? [];
  const [listens] = /\$[({]?PORT\b/.test(line) ? [] : asPort(inCommand);
  const [given] = asPort(variables.get('PORT'));
  if (declared.length > 0) {
    const first = [listens, given].find((each) => each && declared.includes(each));
    if (given && (first ?? declared[0]) !== given) context.notes.push("PORT is now the container's port.");
    return [...new Set([...(first ? [first] : []), ...declared])];
  }
  const known = listens ?? given;
  if (known) return replicas > 0 ? [known] : [];
  if (replicas > 0 && start.command && !service?.keys.entrypoint) return [USUAL_PORT];
  if (replicas > 0) context.notes.push('No port is known, so there is no Service. Add one to the container.');
  return [];
}

/** From a health check that asks the service itself, on that port. */
export function healthPathOf(
  service: Service | undefined,
  port: number,
  { interpolation }: Context,
): string | undefined {
  const { test = [], disable } = service?.keys.healthcheck ?? {};
  const line = interpolation.expand([test].flat().join(' '), (name) => (name.endsWith('PORT') ? `${port}` : '$'));
  const urls = line.matchAll(
    /(?<!https:\/\/)\b(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?::(\d+|\$\{?PORT\}?))?(\/[\w./-]*)(?=$|[\s'";)])/g,
  );
  const [, , path] = [...urls].find(([, asked = '80']) => asked.includes('PORT') || Number(asked) === port) ?? [];
  return disable === 'true' ? undefined : path;
}
