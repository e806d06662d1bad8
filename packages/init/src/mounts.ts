import { baseName, plainPath } from './files.ts';
import type { Interpolation } from './interpolation.ts';
import type { Service } from './service-schema.ts';
import { contextOf } from './services.ts';

export interface Mount {
  /** The service that declares it. */
  owner: Service;
  type: string;
  /** A volume's name or a path on the host. Absent for an anonymous volume. */
  source?: string;
  target: string;
  isReadOnly: boolean;
  /** The keys of the long form that say more. */
  options: string[];
}

const FILE =
  /[^./]\.(conf|cnf|cfg|ini|toml|ya?ml|json|xml|properties|env|txt|lock|pem|crt|key|sh|py|rb|[cm]?js|ts|php|html|css|sql|log)$|\/(\.env[\w.]*|\.\w+rc|[A-Z]\w*file)$/;
const SOURCE =
  /^(src|apps?|lib|code|backend|frontend|api|server|client|bin|scripts|tests?|spec|templates|migrations|config|conf(\.d)?)$/;

function mountOf(
  owner: Service,
  volume: NonNullable<Service['keys']['volumes']>[number],
  interpolation: Interpolation,
): Mount {
  // What Compose would take from the shell is some folder of the host's.
  const expand = (text: string): string =>
    interpolation.expand(text, (name) => interpolation.values.get(name) ?? (name === 'PWD' ? '.' : `./${name}`));
  const tidy = (path: string): string => path.replaceAll(/\/+/g, '/').replace(/(?<=.)\/$/, '');
  if (typeof volume !== 'string') {
    const { type = 'volume', source, target, read_only: readOnly, ...more } = volume;
    const isReadOnly = expand(readOnly ?? '').toLowerCase() === 'true';
    return {
      owner,
      type,
      source: source && tidy(expand(source)),
      target: tidy(expand(target)),
      isReadOnly,
      options: Object.keys(more),
    };
  }
  // A Windows path has a colon of its own.
  const [, source, target = '', mode = ''] =
    /^(?:((?:[A-Za-z]:[\\/](?=[^:]*:\/))?[^:]*):(?=\/))?([^:]*)(?::(.*))?$/s.exec(expand(volume)) ?? [];
  const type = source && /^[.~]|[\\/]/.test(source) ? 'bind' : 'volume';
  return {
    owner,
    type,
    source: source && tidy(source),
    target: tidy(target),
    isReadOnly: mode.split(',').includes('ro'),
    options: [],
  };
}

/** With those of `volumes_from`. Of two at one path, the later wins, as an override's does. */
export function mountsOf(service: Service, all: Service[], interpolation: Interpolation): Mount[] {
  const lenders = all.filter(({ name }) => service.keys.volumes_from?.some((each) => each.split(':')[0] === name));
  const mounts = [...lenders, service].flatMap((owner) =>
    (owner.keys.volumes ?? []).map((each) => mountOf(owner, each, interpolation)),
  );
  return [...new Map(mounts.map((each) => [each.target, each])).values()];
}

/** An empty volume there would hide what the image has. */
export function whyNoData({ owner, type, source = '', target, isReadOnly }: Mount): string | undefined {
  if (type === 'tmpfs') return 'it is in memory';
  if (type !== 'bind' && type !== 'volume') return 'Berth has no mount of its type';
  if (!/^\/[^:]{1,199}$/.test(target)) return 'it has no absolute path of up to 200 characters';
  if (/\/(node_modules|\.?venv|vendor|bundle|\.next)$/.test(target))
    return 'it holds dependencies, which belong in the image';
  if (type !== 'bind') return undefined;
  if (/\.sock$|^\/(dev|proc|sys)(\/|$)|^\/etc\/(localtime|timezone)$/.test(source)) return 'it is part of the host';
  if (/\.(db|sqlite3?)$/.test(target))
    return 'it is one file WITH DATA. Move that into a folder, and add a volume for it';
  if (FILE.test(target)) return 'it is one file, which belongs in the image or a ConfigMap';
  const folder = plainPath(`${source}/`).replace(/\/$/, '');
  if (['', '..', contextOf(owner)].includes(folder) || (owner.keys.build && SOURCE.test(baseName(source))))
    return 'it is the source code, which belongs in the image. If the app writes files there, add a volume for their folder';
  return isReadOnly ? 'it is a folder of the host that the app only reads. Put that in the image' : undefined;
}
