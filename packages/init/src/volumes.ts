import { type ApplicationSpec, MOST_VOLUMES, WEB } from '@berth/application';
import type { Service } from './compose.ts';
import { baseName } from './files.ts';

interface Mount {
  /** A volume's name or a path on the host. Absent for an anonymous volume. */
  source?: string;
  target: string;
  isReadOnly: boolean;
  isInMemory?: boolean;
}

export function mountsOf({ volumes = [] }: Service, expand: (text: string) => string): Mount[] {
  return volumes.map((volume) => {
    if (typeof volume !== 'string')
      return {
        source: volume.source && expand(volume.source),
        target: expand(volume.target),
        isReadOnly: volume.read_only === 'true',
        isInMemory: volume.type === 'tmpfs',
      };
    // A Windows path has a colon of its own.
    const [, source, target = '', mode = ''] =
      /^(?:((?:[A-Za-z]:[\\/])?[^:]*):(?=\/))?([^:]*)(?::(.*))?$/.exec(expand(volume)) ?? [];
    return { source, target, isReadOnly: mode.split(',').includes('ro') };
  });
}

/** A name of Berth's, of up to 24 characters. */
export const slug = (text: string): string =>
  text
    .toLowerCase()
    .replaceAll(/[^a-z0-9]+/g, '-')
    .replace(/^[^a-z]+/, '')
    .slice(0, 21)
    .replace(/-$/, '');

export function unique(name: string, taken: string[]): string {
  for (let count = 1; ; count++)
    if (!taken.includes(count > 1 ? `${name}-${count}` : name)) return count > 1 ? `${name}-${count}` : name;
}

/** An empty volume there would hide what the image has. */
function whyNoData({ source, target, isReadOnly, isInMemory }: Mount): string | undefined {
  const isBind = !!source && /^[.~/]|[\\/]/.test(source);
  if (isInMemory) return 'it is in memory';
  if (!/^\/[^/]/.test(target)) return 'it has no absolute path';
  if (/(^|\/)(node_modules|\.?venv|vendor|bundle|\.next)\/?$/.test(target))
    return 'it holds dependencies, which belong in the image';
  if (isBind && /\.\w{2,8}$/.test(baseName(target)) && !/\.(db|sqlite3?)$/.test(target))
    return 'it is one file, which belongs in the image or a ConfigMap';
  if (isBind && /\.(db|sqlite3?)$/.test(target))
    return 'it is one file WITH DATA. Move that into a folder, and add a volume for it';
  if (
    isBind &&
    (/^\.?\/?$|^\.\.\/?$/.test(source) || /^(src|app|lib|code|backend|frontend|api|server)$/.test(baseName(source)))
  )
    return 'it is the source code, which belongs in the image. If the app writes files there, add a volume for their folder';
  return isBind && isReadOnly
    ? "it is a folder of your machine's that the app only reads. Put that in the image"
    : undefined;
}

export interface Holder {
  service: Service;
  /** Absent for the release command, which gets every volume. */
  process?: string;
  replicas: number;
}

export function volumesOf(
  holders: Holder[],
  expand: (text: string) => string,
  notes: string[],
): ApplicationSpec['volumes'] {
  const all = holders.flatMap((holder) => mountsOf(holder.service, expand).map((mount) => ({ ...holder, ...mount })));
  const volumes: NonNullable<ApplicationSpec['volumes']> = {};
  for (const [first, ...more] of Map.groupBy(
    all,
    ({ source, target, service }) => source ?? `${service.name}:${target}`,
  ).values()) {
    if (!first) continue;
    const place = ({ service, target }: typeof first): string => `services.${service.name}.volumes: ${target}`;
    const isTaken = Object.values(volumes).some(
      ({ path, processes = [WEB] }) => path === first.target && processes.includes(first.process ?? WEB),
    );
    const why =
      whyNoData(first) ??
      (isTaken
        ? 'another is mounted there'
        : Object.keys(volumes).length >= MOST_VOLUMES && `an Application has at most ${MOST_VOLUMES}`);
    if (why) {
      notes.push(`${place(first)} is no volume, since ${why}.`);
      continue;
    }
    for (const other of more.filter(({ target }) => target !== first.target))
      notes.push(`${place(other)} is mounted at ${first.target} instead. A volume has one path.`);
    const users = [first, ...more].filter(({ process }) => process);
    const processes = [...new Set(users.flatMap(({ process }) => process ?? []))];
    const name = unique(slug(baseName(first.source ?? first.target)) || 'data', [
      ...Object.keys(volumes),
      'redis',
      'db-backups',
    ]);
    volumes[name] = {
      path: first.target,
      writers: processes.length > 1 || users.some(({ replicas }) => replicas > 1) ? 'many' : undefined,
      processes: processes.some((each) => each !== WEB) ? processes : undefined,
    };
    notes.push(`The volume ${name} has 1Gi and starts empty. Give it a size, and copy the files in with kubectl cp.`);
  }
  return Object.keys(volumes).length > 0 ? volumes : undefined;
}
