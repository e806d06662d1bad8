import { type Application, parseQuantity } from '@berth/application';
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
