import { HttpSocket } from './http-socket.ts';

/** One socket for each exchange in flight, with the idle ones on a stack. */
export class SocketPool {
  readonly #origin: URL;
  readonly #all = new Set<HttpSocket>();
  readonly #idle: HttpSocket[] = [];

  constructor(origin: URL) {
    this.#origin = origin;
  }

  take(): HttpSocket {
    let socket = this.#idle.pop();
    while (socket?.closed) socket = this.#idle.pop();
    return socket ?? this.takeNew();
  }

  takeNew(): HttpSocket {
    const socket = new HttpSocket(this.#origin, (closed) => this.#all.delete(closed));
    this.#all.add(socket);
    return socket;
  }

  release(socket: HttpSocket): void {
    if (!socket.closed) this.#idle.push(socket);
  }

  /** What has come of each response in flight. */
  bodies(): string[] {
    return [...this.#all].map(({ reader }) => reader?.body ?? '');
  }

  destroy(reason: Error): void {
    for (const socket of this.#all) socket.destroy(reason);
  }
}
