import { isCode } from './source-files.ts';

/** In how many runs a file may change, and ask for another, before it is taken for the server's own work. */
const TURNS = { code: 1, editedCode: 3, editedSettings: 1 };

/**
 * Tells edits from the server's own writes. A change while the server rests is an edit. One while it runs may be
 * either, so it uses up one of the file's turns, and no server can keep its own check going.
 */
export class Edits {
  readonly #files = new Map<string, { turns: number; usedIn?: number }>();
  readonly #serversData = new Set<string>();

  /** The file was there when the watch began. */
  found(file: string): void {
    if (isCode(file)) this.#files.set(file, { turns: TURNS.code });
  }

  /** `run` is the number of the run during which it changed, if any. */
  isEdit(file: string, run: number | undefined): boolean {
    if (this.#serversData.has(file)) return false;
    const { turns = 0, usedIn } = this.#files.get(file) ?? {};
    if (run === undefined) {
      this.#files.set(file, { turns: isCode(file) ? TURNS.editedCode : TURNS.editedSettings });
      return true;
    }
    if (run === usedIn) return true;
    if (turns > 0) this.#files.set(file, { turns: turns - 1, usedIn: run });
    else if (!isCode(file)) this.#serversData.add(file);
    return turns > 0;
  }
}
