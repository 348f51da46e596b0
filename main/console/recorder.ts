import type { JsonObject } from '../../shared/json.ts';
import type { Redactor } from '../redaction/redactor.ts';
import { hideInLine, hideInResult } from './hide.ts';
import type { Journal } from './journal.ts';

const LEVEL_CHARS = 16;

/** Turns what passes between us and a server into the lines of a console. */
export class Recorder {
  readonly #journal: Journal;
  readonly #redactor: Redactor;

  constructor(journal: Journal, redactor: Redactor) {
    this.#journal = journal;
    this.#redactor = redactor;
  }

  traffic(direction: 'sent' | 'received', text: string): void {
    if (text.trim() !== '') this.#journal.addLine('traffic', hideInLine(text, this.#redactor), direction);
  }

  log({ level, logger, data }: JsonObject): void {
    const text = typeof data === 'string' ? data : JSON.stringify(hideInResult(data ?? null, this.#redactor));
    this.#journal.addLine(
      'logs',
      hideInLine(typeof logger === 'string' ? `${logger}: ${text}` : text, this.#redactor),
      typeof level === 'string' ? this.#redactor.code(level).slice(0, LEVEL_CHARS) : undefined,
    );
  }

  stderr(text: string): void {
    for (const line of text.replace(/\r?\n$/, '').split(/\r?\n/))
      this.#journal.addLine('stderr', hideInLine(line, this.#redactor));
  }
}
