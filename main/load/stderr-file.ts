import { createWriteStream, mkdirSync, type WriteStream } from 'node:fs';
import { dirname, join } from 'node:path';
import { finished } from 'node:stream/promises';

const MAX_MIB = 256;

/** Keeps the stderr of a run's processes, together and one by one, up to a size that cannot fill the disk. */
export class StderrFile {
  readonly #folder: string;
  readonly #all: WriteStream;
  readonly #bySession = new Map<number, WriteStream>();
  #room = MAX_MIB * 1024 * 1024;

  constructor(path: string) {
    this.#folder = join(dirname(path), 'server-stderr');
    mkdirSync(this.#folder, { recursive: true });
    this.#all = open(path);
  }

  write(text: string, session: number): void {
    if (this.#room <= 0) return;
    this.#room -= Buffer.byteLength(text);
    const own =
      this.#bySession.get(session) ??
      open(join(this.#folder, `session-${String(session).padStart(6, '0')}.log`));
    this.#bySession.set(session, own);
    const kept = this.#room > 0 ? text : `[cut: the server wrote more than ${MAX_MIB} MiB]\n`;
    this.#all.write(kept);
    own.write(kept);
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      [this.#all, ...this.#bySession.values()].map((stream) => finished(stream.end())),
    );
  }
}

/** The reports go to the same folder, so a disk that fails is reported when they are written. */
function open(path: string): WriteStream {
  return createWriteStream(path).on('error', () => {});
}
