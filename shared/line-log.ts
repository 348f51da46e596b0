const MAX_LINES = 200_000;
const MAX_CHARS = 48 * 1024 * 1024;
/** Dropping a share at once keeps adding cheap. */
const KEPT_SHARE = 0.9;

export interface Line {
  /** Counts from 1, so a gap shows that lines were dropped. */
  number: number;
  /** By `Date.now()`. */
  at: number;
  /** `sent` or `received` for traffic, and the level for a log message. */
  tag?: string;
  text: string;
}

/** The latest lines of a stream, bounded in number and in size. */
export class LineLog {
  readonly lines: Line[] = [];
  #chars = 0;

  get lastNumber(): number {
    return this.lines.at(-1)?.number ?? 0;
  }

  add(line: Line): void {
    const { lines } = this;
    this.#chars += line.text.length;
    if (lines.push(line) <= MAX_LINES && this.#chars <= MAX_CHARS) return;
    let dropped = 0;
    while (lines.length - dropped > MAX_LINES * KEPT_SHARE || this.#chars > MAX_CHARS * KEPT_SHARE)
      this.#chars -= (lines[dropped++] as Line).text.length;
    lines.splice(0, dropped);
  }
}
