import type { Target } from '../../shared/target.ts';
import type { WatchedProcess, WatchOptions } from './watched-process.ts';
import { WatchedServer } from './watched-server.ts';

interface ServersOptions extends Pick<WatchOptions, 'redactor'> {
  /** `session` counts the launches, from 1. */
  onStderr?(text: string, session: number): void;
  /** Runs before anything is sent to the server, also on a further connection. */
  onLaunch?(server: WatchedServer): void;
}

/** Owns every server that one job starts, so that none outlives the job, however it ends. */
export class Servers {
  readonly #options: ServersOptions;
  readonly #signal: AbortSignal;
  readonly #launches: Promise<WatchedServer>[] = [];
  readonly #processes: WatchedProcess[] = [];
  readonly #onAbort = (): void => void this.stopAll('stuck');

  constructor(options: ServersOptions, signal: AbortSignal) {
    this.#options = options;
    this.#signal = signal;
    signal.addEventListener('abort', this.#onAbort);
  }

  launch(target: Target, overrides: Partial<WatchOptions> = {}): Promise<WatchedServer> {
    this.#signal.throwIfAborted();
    const { redactor, onStderr } = this.#options;
    const session = this.#launches.length + 1;
    const launch = WatchedServer.launch(target, {
      redactor,
      onStderr: (text) => onStderr?.(text, session),
      ...overrides,
    });
    this.#launches.push(launch);
    void launch.then(
      (server) => {
        if (server.process) this.#processes.push(server.process);
        this.#options.onLaunch?.(server);
      },
      () => {},
    );
    return launch;
  }

  /** A further connection to a server that listens at a URL. */
  connectAgain(server: WatchedServer): Promise<WatchedServer> {
    this.#signal.throwIfAborted();
    const connecting = server.connectAgain();
    this.#launches.push(connecting);
    void connecting.then(this.#options.onLaunch, () => {});
    return connecting;
  }

  /** All that were started, the stopped ones too. */
  get processes(): readonly WatchedProcess[] {
    return this.#processes;
  }

  async stopAll(condition: 'sound' | 'stuck'): Promise<void> {
    this.#signal.removeEventListener('abort', this.#onAbort);
    await Promise.allSettled(this.#launches.map(async (launch) => (await launch).stop(condition)));
  }
}
