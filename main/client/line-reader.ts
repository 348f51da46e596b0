const NEWLINE = 0x0a;

/** Splits bytes into lines. Each byte is searched and decoded once, however long the line is. */
export class LineReader {
  readonly #onLine: (line: string) => void;
  #parts: Buffer[] = [];
  #unfinishedBytes = 0;

  constructor(onLine: (line: string) => void) {
    this.#onLine = onLine;
  }

  get unfinishedBytes(): number {
    return this.#unfinishedBytes;
  }

  unfinished(): string {
    return Buffer.concat(this.#parts).toString();
  }

  push(chunk: Buffer): void {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      const text =
        this.#unfinishedBytes === 0
          ? chunk.toString('utf8', 0, end)
          : Buffer.concat([...this.#parts, chunk], this.#unfinishedBytes + end).toString();
      this.#parts = [];
      this.#unfinishedBytes = 0;
      for (let start = 0; start < text.length; ) {
        const newline = text.indexOf('\n', start);
        this.#onLine(text.slice(start, newline));
        start = newline + 1;
      }
    }
    if (end < chunk.length) {
      this.#parts.push(chunk.subarray(end));
      this.#unfinishedBytes += chunk.length - end;
    }
  }
}
