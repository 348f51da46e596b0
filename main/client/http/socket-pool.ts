import { Client } from 'undici';

/** One socket for each exchange in flight. A stack of idle ones is faster than undici's pool, which searches. */
export class SocketPool {
  readonly #origin: string;
  readonly #all: Client[] = [];
  readonly #idle: Client[] = [];

  constructor(origin: string) {
    this.#origin = origin;
  }

  take(): Client {
    const idle = this.#idle.pop();
    if (idle) return idle;
    // A reply that never comes is the watchdog's to judge.
    const client = new Client(this.#origin, { headersTimeout: 0, bodyTimeout: 0 });
    this.#all.push(client);
    return client;
  }

  release(socket: Client): void {
    this.#idle.push(socket);
  }

  async destroy(): Promise<void> {
    await Promise.all(this.#all.map((client) => client.destroy()));
  }
}
