import { printableLine, write } from '../terminal.ts';
import type { Line } from './lines.ts';

const BATCH_LINES = 500;
const LINE_BREAK = Buffer.from('\n');

/** Writes lines in batches, since a write for each takes most of the time. No line waits longer than the next tick. */
export class LinePrinter {
  readonly #stream: NodeJS.WriteStream;
  readonly #timestamps: boolean;
  #batch: Buffer[] = [];
  #lines = 0;
  #written = Promise.resolve();

  constructor(stream: NodeJS.WriteStream, { timestamps = false }: { timestamps?: boolean }) {
    this.#stream = stream;
    this.#timestamps = timestamps;
  }

  /** Await it, so that a slow reader holds back the source. */
  print(title: string, { at, bytes }: Line): Promise<void> {
    const text = this.#stream.isTTY ? Buffer.from(printableLine(bytes)) : bytes;
    this.#batch.push(Buffer.from(`${this.#timestamps ? `${at} ` : ''}[${title}] `), text);
    if (text.at(-1) !== LINE_BREAK[0]) this.#batch.push(LINE_BREAK);
    this.#lines += 1;
    if (this.#lines === 1) process.nextTick(() => void this.flush());
    return this.#lines < BATCH_LINES ? this.#written : this.flush();
  }

  flush(): Promise<void> {
    if (this.#lines > 0) this.#written = write(this.#stream, Buffer.concat(this.#batch));
    [this.#batch, this.#lines] = [[], 0];
    return this.#written;
  }
}
