import { type ApplicationSpec, differ, whyNoImage } from '@berth/application';
import { badInput, type Command, refusalOf } from './command.ts';
import { releaseProgress, whyNoRelease } from './release-progress.ts';
import { retryRelease } from './retry-release.ts';

export interface DeployInput {
  image: string;
  container?: string;
}

const containersOf = ({ template: { spec } }: ApplicationSpec): typeof spec.containers => [
  ...spec.containers,
  ...(spec.initContainers ?? []),
];

/** Without a name, it changes each container with the first one's image, so that no init container stays behind. */
export function withImage(spec: ApplicationSpec, image: string, name?: string): ApplicationSpec {
  const changed = structuredClone(spec);
  const first = spec.template.spec.containers[0]?.image;
  for (const each of containersOf(changed)) if (name ? each.name === name : each.image === first) each.image = image;
  return changed;
}

export const deploy: Command<DeployInput> = {
  makesRelease: true,
  whyNot(live, { image, container }) {
    const known = containersOf(live.spec).map(({ name }) => name);
    if (container !== undefined && !known.includes(container))
      return badInput('container', `There is no container ${container}. The template has ${known.join(', ')}.`);
    return badInput('image', image === undefined ? undefined : whyNoImage(image)) ?? whyNoRelease(live);
  },
  write(live, { image, container }) {
    const spec = withImage(live.spec, image, container);
    // A CI job that is run again means to try again.
    return differ(live.spec, spec) || refusalOf(retryRelease, live) ? { spec } : retryRelease.write(live, {});
  },
  progress: releaseProgress,
};
