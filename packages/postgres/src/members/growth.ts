import { type Application, parseQuantity } from '@berth/application';
import type { Observed } from '../observe.ts';
import { isGrowing, requestedSize } from './claims.ts';
import type { Member } from './members.ts';

const [MIB, GIB] = [2 ** 20, 2 ** 30];

/**
 * The size that a volume of `size` is to grow to, if it is to. A member reports from 80% of its file system, which is a
 * little smaller than its claim. A report from before the last growth is below 70%, and so causes no second one.
 */
export function grownSize(
  { database: { maxDisksize } }: Application,
  size: string,
  members: Member[],
): string | undefined {
  const [bytes, most] = [parseQuantity(size), parseQuantity(maxDisksize ?? '0')];
  if (bytes >= most || !members.some(({ report: { usedBytes = 0 } }) => usedBytes >= 0.7 * bytes)) return undefined;
  const [unit, suffix] = bytes < GIB ? [MIB, 'Mi'] : [GIB, 'Gi'];
  const count = Math.ceil((1.5 * bytes) / unit);
  return count * unit < most ? `${count}${suffix}` : maxDisksize;
}

/** A sentence, while a claim asks for more than its volume has. */
export function pendingGrowth({ claims }: Observed): string | undefined {
  const claim = claims.find(isGrowing);
  return claim && `Its storage has yet to grow the volumes to ${requestedSize(claim)}.`;
}

/** The cures for too little room. Volumes that have grown by themselves ignore a `disksize` below their size. */
export function roomAdvice(observed: Observed, field: string, ...others: string[]): string {
  const { claims, facts } = observed;
  const pending = pendingGrowth(observed);
  const above = facts.hasGrown && claims[0] ? ` above ${requestedSize(claims[0])}` : '';
  const cures = [`${pending ? `${pending} If that is too little, raise` : 'Raise'} ${field}${above}`, ...others].join(
    ', or ',
  );
  const oldest = facts.kept?.findLast(({ inArchiveOnly }) => !inArchiveOnly);
  return oldest ? `${cures}, or discard ${oldest.name}, the data that an earlier restore replaced.` : `${cures}.`;
}
