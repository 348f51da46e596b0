const ERASE_TO_LINE_END = '\u001b[K';
const ERASE_BELOW = '\u001b[J';
const WRAP_OFF = '\u001b[?7l';
const WRAP_ON = '\u001b[?7h';

/**
 * Lines that stay at the foot of a terminal while other output scrolls above them.
 *
 * The cursor rests on an empty line above the panel, so erasing is "everything below", however a resize has
 * wrapped it. That line also takes the terminal's echo of Ctrl-C.
 */
export class LivePanel {
  readonly #stream: NodeJS.WriteStream;
  readonly #write: NodeJS.WriteStream['write'];
  #lines: string[] = [];
  #drawn = false;
  #midLine = false;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    this.#write = stream.write;
    // Whoever else writes here, such as the copy of a server's stderr, knows nothing of the panel.
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      this.#erase();
      const flushed = Reflect.apply(this.#write, stream, [chunk, ...rest]);
      if (chunk.length > 0) this.#midLine = !['\n', 0x0a].includes(chunk.at(-1) ?? '');
      if (!this.#midLine) this.draw(this.#lines);
      return flushed;
    };
  }

  /** Each line must be narrower than the terminal. */
  draw(lines: string[]): void {
    this.#lines = lines.slice(0, (this.#stream.rows || Number.POSITIVE_INFINITY) - 1);
    if (this.#lines.length === 0) return;
    // A terminal shrinks before it tells us, and a line that wrapped would spoil the way back up.
    const body = `${WRAP_OFF}${['', ...this.#lines].join(`${ERASE_TO_LINE_END}\n`)}${WRAP_ON}`;
    this.#send(`${this.#midLine ? '\n' : '\r'}${body}${ERASE_BELOW}\u001b[${this.#lines.length}A\r`);
    this.#midLine = false;
    this.#drawn = true;
  }

  close(): void {
    this.#erase();
    if (this.#midLine) this.#send('\n');
    this.#midLine = false;
    this.#stream.write = this.#write;
  }

  #erase(): void {
    if (this.#drawn) this.#send(`\r${ERASE_BELOW}`);
    this.#drawn = false;
  }

  #send(text: string): void {
    this.#write.call(this.#stream, text);
  }
}
