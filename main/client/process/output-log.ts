import type { Readable } from 'node:stream';
import type { Redactor } from '../../redaction/redactor.ts';

const KEPT_CHARS = 1024 * 1024;
const MAX_LINE_CHARS = 64 * 1024;
const LINES_SEARCHED = 500;
const MAX_REPEATS = 4;
const TAIL_LINES = 20;
const TAIL_CHARS = 4_000;

/** A server's log output. It is always drained, and passed on only in whole, redacted lines. */
export class OutputLog {
  bytes = 0;
  readonly #redactor: Redactor;
  readonly #onText: (text: string) => void;
  #recent = '';

  constructor(redactor: Redactor, onText: (text: string) => void) {
    this.#redactor = redactor;
    this.#onText = onText;
  }

  follow(stream: Readable): void {
    let held = '';
    const pass = (length: number): void => {
      if (length > 0) this.#onText(this.#redactor.text(held.slice(0, length)));
      held = held.slice(length);
    };
    stream.setEncoding('utf8');
    stream.on('data', (text: string) => {
      this.bytes += Buffer.byteLength(text);
      this.#recent += text;
      if (this.#recent.length > 2 * KEPT_CHARS) this.#recent = this.raw();
      const lineEnd = text.lastIndexOf('\n') + 1;
      held += text;
      const spare = held.length - this.#redactor.holdBack;
      if (lineEnd > 0) pass(held.length - text.length + lineEnd);
      else if (spare > MAX_LINE_CHARS) pass(this.#redactor.safeCut(held, spare));
    });
    stream.once('close', () => pass(held.length));
  }

  /** Unredacted, for reading tracebacks. It must not be stored. */
  raw(): string {
    return this.#recent.slice(-KEPT_CHARS);
  }

  /** A line that keeps coming, such as one for each liveness request, is given once, so that it hides no other. */
  tail(): string {
    const lines = this.#redactor.text(this.raw()).trimEnd().split(/\r?\n/).slice(-LINES_SEARCHED);
    const shapes = lines.map((line) => line.replace(/^\[[\d/:. ]+\]|[\d\s]+/g, ''));
    const counts = new Map<string, number>();
    for (const shape of shapes) counts.set(shape, (counts.get(shape) ?? 0) + 1);
    const isChatter = (shape: string): boolean =>
      /\p{L}/u.test(shape) && (counts.get(shape) ?? 0) > MAX_REPEATS;
    const kept = lines.filter((_, index) => {
      const shape = shapes[index] as string;
      return !isChatter(shape) || shapes.lastIndexOf(shape) === index;
    });
    return kept.slice(-TAIL_LINES).join('\n').slice(-TAIL_CHARS);
  }
}
