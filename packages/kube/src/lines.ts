/**
 * The lines that each chunk ends, without their \n. `unfinished` is what follows them, and stops growing at `longest`.
 * node:readline also splits at \r and U+2028, and split2 searches a long line anew for each chunk, and can't cut it.
 */
export async function* splitLines(
  chunks: AsyncIterable<string>,
  longest = Infinity,
): AsyncGenerator<{ lines: string[]; unfinished: string }> {
  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = unfinished.length < longest ? unfinished + lines[0] : unfinished;
    unfinished = lines.pop() ?? '';
    yield { lines, unfinished };
  }
}
