import { KEPT_OUTPUT_BYTES, type KeptOutput } from '@berth/application';
import { withoutSecrets } from './secrets.ts';

/** More is read than is kept, so that no cut goes through a secret before it is hidden. */
const READ_BYTES = 4 * KEPT_OUTPUT_BYTES;

export type Excerpt = Pick<KeptOutput, 'start' | 'skippedBytes' | 'end'>;

function first(bytes: Buffer, most: number): string {
  const part = bytes.subarray(0, most);
  const lineEnd = part.lastIndexOf('\n');
  return lineEnd < 0 ? `${part.toString()}\n` : part.toString('utf8', 0, lineEnd + 1);
}

function last(bytes: Buffer, most: number): string {
  const part = bytes.subarray(-most);
  return part.toString('utf8', part.subarray(0, -1).indexOf('\n') + 1);
}

/** The start and the end of a log, in whole lines where it has any, and in constant memory. */
export async function excerptOf(log: AsyncIterable<Buffer> | Buffer[], secrets: string[]): Promise<Excerpt> {
  let [head, tail, total] = [Buffer.alloc(0), Buffer.alloc(0), 0];
  for await (const chunk of log) {
    total += chunk.length;
    if (head.length < READ_BYTES) head = Buffer.concat([head, chunk]).subarray(0, READ_BYTES);
    tail = Buffer.concat([tail, chunk]).subarray(-READ_BYTES);
  }
  const hidden = (bytes: Buffer): Buffer => Buffer.from(withoutSecrets(bytes.toString(), secrets));
  const before = hidden(head);
  if (total <= READ_BYTES && before.length <= 2 * KEPT_OUTPUT_BYTES) return { start: before.toString() };
  const after = hidden(tail);
  // Masks may have shortened it so much that the cut of the reading would be kept.
  const most = ({ length }: Buffer): number => Math.min(KEPT_OUTPUT_BYTES, Math.ceil(length / 2));
  const [start, end] = [first(before, most(before)), last(after, most(after))];
  return { start, skippedBytes: Math.max(0, total - Buffer.byteLength(start + end)), end };
}
