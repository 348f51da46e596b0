import { REDACTED } from '../../shared/redacted.ts';

const WORD = /[\w-]{6,}/g;
const WORDS_A_GENERATION = 100_000;

/** Credentials that only come to be during a run, such as a token from a login step. The oldest are forgotten. */
export class LearnedSecrets {
  #recent = new Set<string>();
  #older = new Set<string>();

  add(value: string): void {
    for (const word of value.match(WORD) ?? []) this.#recent.add(word);
    if (this.#recent.size > WORDS_A_GENERATION) [this.#older, this.#recent] = [this.#recent, new Set()];
  }

  hide(text: string): string {
    if (this.#recent.size + this.#older.size === 0) return text;
    return text.replace(WORD, (word) => (this.#recent.has(word) || this.#older.has(word) ? REDACTED : word));
  }
}
