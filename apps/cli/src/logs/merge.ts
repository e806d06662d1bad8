interface Head<T> {
  line: T;
  source: number;
  rest: AsyncIterator<T>;
}

/** Merges logs by time, and holds one line of each. A log's own order stays. `source` is an index into `logs`. */
export async function* mergeByTime<T extends { at: string }>(
  logs: AsyncIterator<T>[],
): AsyncGenerator<{ line: T; source: number }> {
  /** The earliest comes last. */
  const heads: Head<T>[] = [];
  const advance = async (rest: AsyncIterator<T>, source: number): Promise<void> => {
    const next = await rest.next();
    if (next.done) return;
    const { at } = next.value;
    const later = heads.findLastIndex((head) => head.line.at > at || (head.line.at === at && head.source > source));
    heads.splice(later + 1, 0, { line: next.value, source, rest });
  };
  await Promise.all(logs.map(advance));
  for (let head = heads.pop(); head; head = heads.pop()) {
    yield head;
    await advance(head.rest, head.source);
  }
}
