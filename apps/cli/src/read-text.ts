import { createReadStream } from 'node:fs';

const LONGEST = 2 ** 20;

/** A small file, or with `-` standard input. */
export async function readText(file: string): Promise<string> {
  const [what, chunks] = [file === '-' ? 'The input' : file, [] as Buffer[]];
  let length = 0;
  for await (const chunk of (file === '-' ? process.stdin : createReadStream(file)) as AsyncIterable<Buffer>) {
    if ((length += chunk.length) > LONGEST) throw new Error(`${what} is larger than 1 MiB.`);
    chunks.push(chunk);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new Error(`${what} is not UTF-8 text. Save it as that.`);
  }
}
