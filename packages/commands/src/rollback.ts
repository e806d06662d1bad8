import { type ApplicationResource, isSameRelease, type Release, wantedContent, withRelease } from '@berth/application';
import type { Command } from './command.ts';
import { releaseProgress, whyNoRelease } from './release-progress.ts';

export interface RollbackInput {
  /** The kept ones, newest first. */
  releases: Release[];
  number?: number;
}

/** By default the newest other one that has been out, and if any has run, one that has. */
export function rollbackTarget(live: ApplicationResource, { releases, number }: RollbackInput): Release | undefined {
  if (number !== undefined) return releases.find((each) => each.number === number);
  const others = releases.filter(
    ({ state, content }) => state.phase === 'Succeeded' && !isSameRelease(content, wantedContent(live)),
  );
  return others.find(({ state }) => state.unproven !== 'idle') ?? others[0];
}

export const rollback: Command<RollbackInput> = {
  makesRelease: true,
  whyNot(live, { releases, number }) {
    if (!releases || whyNoRelease(live)) return whyNoRelease(live);
    const target = rollbackTarget(live, { releases, number });
    const problem = number === undefined ? 'No other release has succeeded' : `There is no release ${number}`;
    if (!target)
      return {
        kind: 'missing',
        message: `${problem}. Kept: ${releases.map((each) => each.number).join(', ') || 'none'}.`,
      };
    const isSame = isSameRelease(target.content, wantedContent(live));
    return isSame && { kind: 'moot', message: `Nothing would change: the spec is that of release ${target.number}.` };
  },
  write(live, input) {
    const target = rollbackTarget(live, input);
    if (!target) return {};
    const { config: snapshot } = target.content;
    return {
      spec: withRelease(live.spec, target.content),
      config: snapshot && snapshot !== wantedContent(live).config ? { snapshot } : undefined,
      rolledBackTo: `release ${target.number}`,
    };
  },
  progress: releaseProgress,
};
