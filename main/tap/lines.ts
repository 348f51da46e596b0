import { MAX_MESSAGE_BYTES } from '../client/limits.ts';
import { LineReader } from '../client/line-reader.ts';

const NEWLINE = 0x0a;

/** The lines of one direction of stdio. After a gap, or a line too long to read, it goes on at the next newline. */
export class Lines {
  readonly #onLine: (line: string) => void;
  readonly #onTooLong: () => void;
  #reader: LineReader;
  #skipping = false;

  constructor(onLine: (line: string) => void, onTooLong: () => void) {
    this.#onLine = onLine;
    this.#onTooLong = onTooLong;
    this.#reader = new LineReader(onLine);
  }

  push(bytes: Buffer): void {
    const start = this.#skipping ? bytes.indexOf(NEWLINE) + 1 : 0;
    if (this.#skipping && start === 0) return;
    this.#skipping = false;
    this.#reader.push(start === 0 ? bytes : bytes.subarray(start));
    if (this.#reader.unfinishedBytes > MAX_MESSAGE_BYTES) {
      this.skip();
      this.#onTooLong();
    }
  }

  skip(): void {
    this.#reader = new LineReader(this.#onLine);
    this.#skipping = true;
  }

  unfinished(): string {
    return this.#reader.unfinished();
  }
}
