import { setTimeout as sleep } from 'node:timers/promises';
import { hasEnded, isReading, openOn } from './proc-files.ts';
import type { ProcessTree } from './process-tree.ts';

const LOOKS = 4;
const BETWEEN_LOOKS_MS = 10;

/** Launchers, the server and its children may all have the same stdin. This tells them apart, on Linux. */
export class SharedStdin {
  readonly #tree: ProcessTree;
  readonly #socket: string | undefined;
  /** The launchers, and last the server. */
  #lineage: readonly number[] = [];
  /** Only if it was seen to read. */
  #server: number | undefined;

  constructor(root: number, tree: ProcessTree) {
    this.#tree = tree;
    this.#socket = openOn(root, 0);
  }

  /** Whether this system shows who reads. */
  get visible(): boolean {
    return this.#socket !== undefined;
  }

  /** The processes that wait for input now, parents first. */
  readers(): number[] {
    const socket = this.#socket;
    return socket ? this.#tree.members.filter((pid) => isReading(pid, socket)) : [];
  }

  /** False only if it is known that no process waits for input. */
  mayBeRead(): boolean {
    return !this.visible || this.readers().length > 0;
  }

  /** For when the server has just become ready: it is the first process that reads, since a launcher never does. */
  async findServer(): Promise<void> {
    if (!this.visible) return;
    let [server] = this.readers();
    for (let look = 0; look < LOOKS && server === undefined; look++) {
      if (look > 0) await (look === LOOKS - 1 ? this.#tree.refresh() : sleep(BETWEEN_LOOKS_MS));
      this.#tree.glance();
      [server] = this.readers();
    }
    const { members } = this.#tree;
    this.#server = server;
    this.#lineage = server === undefined ? members : members.slice(0, members.indexOf(server) + 1);
  }

  /** The server's children that wait for what is meant for the server. */
  readingChildren(): number[] {
    if (this.#lineage.length === 0) return this.readers().slice(1);
    // A launcher may have started it anew.
    if (this.#hasEnded()) return [];
    return this.readers().filter((pid) => !this.#lineage.includes(pid));
  }

  isLauncher(pid: number): boolean {
    return this.#lineage.slice(0, -1).includes(pid);
  }

  /** The server has ended under its launcher, and no other has taken its place. */
  get serverIsGone(): boolean {
    return this.#lineage.length > 1 && this.#hasEnded() && this.readers().length === 0;
  }

  #hasEnded(): boolean {
    return this.#server !== undefined && hasEnded(this.#server);
  }
}
