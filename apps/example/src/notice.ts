import { readFile, rename, writeFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

const MAX_BYTES = 65_536;

/** A text that the shop keeps as a file, in the folder of a volume. */
export async function notice(request: IncomingMessage, folder: string): Promise<{ status: number; body: string }> {
  const path = join(folder, 'notice.txt');
  if (request.method !== 'PUT')
    return readFile(path, 'utf8').then(
      (body) => ({ status: 200, body }),
      () => ({ status: 404, body: 'There is no notice.' }),
    );
  if (Number(request.headers['content-length'] ?? Infinity) > MAX_BYTES)
    return { status: 413, body: `Send a text with a Content-Length of at most ${MAX_BYTES}.` };
  // A backup must never see half of it.
  await writeFile(`${path}.new`, await text(request), { mode: 0o600 });
  await rename(`${path}.new`, path);
  return { status: 200, body: 'Saved.' };
}
