import type { Target } from '../../shared/target.ts';
import type { WatchOptions } from './watched-process.ts';
import { WatchedServer } from './watched-server.ts';

/** Owns every server that one job starts, so that none outlives the job, however it ends. */
export class Servers {
  readonly #options: WatchOptions;
  readonly #signal: AbortSignal;
  readonly #launches: Promise<WatchedServer>[] = [];
  readonly #onAbort = (): void => void this.stopAll('stuck');

  constructor(options: WatchOptions, signal: AbortSignal) {
    this.#options = options;
    this.#signal = signal;
    signal.addEventListener('abort', this.#onAbort);
  }

  launch(target: Target, overrides: Partial<WatchOptions> = {}): Promise<WatchedServer> {
    this.#signal.throwIfAborted();
    const launch = WatchedServer.launch(target, { ...this.#options, ...overrides });
    this.#launches.push(launch);
    return launch;
  }

  async stopAll(condition: 'sound' | 'stuck'): Promise<void> {
    this.#signal.removeEventListener('abort', this.#onAbort);
    await Promise.allSettled(this.#launches.map(async (launch) => (await launch).stop(condition)));
  }
}
