import { type ApplicationSpec, MOST_VOLUMES, WEB } from '@berth/application';
import { baseName } from './files.ts';
import type { Context } from './interpolation.ts';
import { type Mount, mountsOf, whyNoData } from './mounts.ts';
import { slug, unique } from './names.ts';
import type { Process } from './processes.ts';
import type { Service } from './service-schema.ts';

type Volumes = NonNullable<ApplicationSpec['volumes']>;
type Use = Mount & { process?: Process };

const placeOf = ({ owner, target }: Mount): string => `${owner.at('volumes')}: ${target}`;

function notesOn(name: string, path: string, uses: Use[]): string[] {
  return uses.flatMap((use) =>
    [
      use.target !== path && `${placeOf(use)} is mounted at ${path} instead, since the volume ${name} has one path.`,
      use.isReadOnly && `${placeOf(use)} is writable now.`,
      use.options.length > 0 && `${placeOf(use)} is without its options under ${use.options.join(', ')}.`,
      use.type === 'bind' &&
        `${placeOf(use)} was a folder of the host. The volume ${name} hides what the image has there.`,
    ].flatMap((note) => note || []),
  );
}

/**
 * A process gets only what its service mounts. Sharing takes `writers: many`, which would corrupt files such as SQLite's,
 * so that is left to someone who knows them.
 */
export function volumesOf(
  services: { all: Service[]; app: Service[] },
  processes: Process[],
  { interpolation, notes }: Context,
): Volumes {
  const uses = services.app.flatMap((service) =>
    mountsOf(service, services.all, interpolation).flatMap((mount): Use[] => {
      const why = whyNoData(mount);
      if (why) notes.push(`${placeOf(mount)} is no volume, since ${why}.`);
      return why ? [] : [{ ...mount, process: processes.find((each) => each.service === service) }];
    }),
  );
  const volumes: Volumes = {};
  for (const group of Map.groupBy(uses, ({ source, target, owner }) => source || `${owner.name}:${target}`).values()) {
    const [first] = group;
    if (!first) continue;
    // The release command gets every volume, so no two can have one path.
    const rival = Object.keys(volumes).find((name) => volumes[name]?.path === first.target);
    if (rival || Object.keys(volumes).length >= MOST_VOLUMES) {
      const why = rival ? `the volume ${rival} has that path` : `an Application has at most ${MOST_VOLUMES}`;
      for (const use of group) notes.push(`${placeOf(use)} MAY HAVE DATA, and is no volume, since ${why}.`);
      continue;
    }
    const name = unique(slug(baseName(first.source || first.target)) || 'data', [
      ...Object.keys(volumes),
      'redis',
      'db-backups',
    ]);
    const mounting = processes.filter((each) => group.some(({ process }) => process === each));
    const users = mounting.length > 0 ? mounting : processes.slice(0, 1);
    volumes[name] = {
      path: first.target,
      writers: users.length > 1 || users.some(({ replicas }) => replicas > 1) ? 'many' : undefined,
      processes: users.some((each) => each.name !== WEB) ? users.map((each) => each.name) : undefined,
    };
    notes.push(...notesOn(name, first.target, group));
    const rest = processes.filter((each) => !users.includes(each) && each.name !== WEB).map((each) => each.name);
    if (rest.length > 0)
      notes.push(
        `The volume ${name} is not mounted in ${rest.join(', ')}. To share its files, set its processes, and writers: many.`,
      );
  }
  const names = Object.keys(volumes).join(', ');
  if (names)
    notes.push(`Each volume has 1Gi and starts empty: ${names}. Set its size, and copy the files in with kubectl cp.`);
  return volumes;
}
