import { createWriteStream, type WriteStream } from 'node:fs';
import { finished } from 'node:stream/promises';

const MAX_MIB = 256;

/** Keeps a server's stderr, up to a size that a flood cannot fill the disk with. */
export class StderrFile {
  readonly #stream: WriteStream;
  #room = MAX_MIB * 1024 * 1024;

  constructor(path: string) {
    // The reports go to the same folder, so a disk that fails is reported when they are written.
    this.#stream = createWriteStream(path).on('error', () => {});
  }

  write(text: string): void {
    if (this.#room <= 0) return;
    this.#room -= Buffer.byteLength(text);
    this.#stream.write(this.#room > 0 ? text : `[cut: the server wrote more than ${MAX_MIB} MiB]\n`);
  }

  async close(): Promise<void> {
    await finished(this.#stream.end()).catch(() => {});
  }
}
