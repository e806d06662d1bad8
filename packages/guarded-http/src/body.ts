import type { IncomingMessage } from 'node:http';
import { promisify } from 'node:util';
import { brotliDecompress, gunzip, inflate } from 'node:zlib';
import { SourceFailure } from './failure.ts';
import { HTTP_LIMITS } from './limits.ts';

type Decoder = (body: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>;

const DECODERS = new Map<string, Decoder>([
  ['identity', async (body) => body],
  ['gzip', promisify(gunzip)],
  ['deflate', promisify(inflate)],
  ['br', promisify(brotliDecompress)],
]);

export const ACCEPT_ENCODING = 'gzip, br';

const tooLarge = (): SourceFailure => new SourceFailure('InvalidDocument', 'The document is larger than 1 MiB.');
const cutOff = (): SourceFailure => new SourceFailure('FetchFailed', 'The answer was cut off or damaged.');

export async function readBody(response: IncomingMessage): Promise<Buffer> {
  const decode = DECODERS.get(response.headers['content-encoding']?.toLowerCase() ?? 'identity');
  if (!decode) throw new SourceFailure('FetchFailed', 'The answer has a Content-Encoding that was not asked for.');
  if (Number(response.headers['content-length']) > HTTP_LIMITS.bytes) throw tooLarge();

  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of response as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > HTTP_LIMITS.bytes) break;
      chunks.push(chunk);
    }
  } catch {
    throw cutOff();
  }
  if (size > HTTP_LIMITS.bytes) throw tooLarge();
  return decode(Buffer.concat(chunks), { maxOutputLength: HTTP_LIMITS.bytes }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ERR_BUFFER_TOO_LARGE' ? tooLarge() : cutOff();
  });
}
