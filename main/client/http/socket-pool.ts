import { buildConnector, Client } from 'undici';

/** No common server ends a kept-alive connection sooner than a second after its last use. */
const STALE_AFTER_MS = 900;
/** A close that crossed our request on the wire arrives within one trip. */
const CROSSING_MS = 500;
const CLOSED_BY_PEER = new Set<unknown>(['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE']);

export class PooledSocket {
  readonly client: Client;
  takenAt = 0;
  /** Nothing while the connection has not been used before. */
  releasedAt: number | undefined;

  constructor(origin: string, connect: buildConnector.connector) {
    // A reply that never comes is the watchdog's to judge.
    this.client = new Client(origin, { connect, headersTimeout: 0, bodyTimeout: 0 }).on('connect', () => {
      this.releasedAt = undefined;
    });
  }

  /** Whether the server closed the connection for being idle just as a request set out on it. */
  wasClosedWhileIdle({ code }: NodeJS.ErrnoException): boolean {
    return (
      CLOSED_BY_PEER.has(code) &&
      this.releasedAt !== undefined &&
      this.takenAt - this.releasedAt > STALE_AFTER_MS &&
      performance.now() - this.takenAt < CROSSING_MS
    );
  }
}

/** One socket for each exchange in flight. A stack of idle ones is faster than undici's pool, which searches. */
export class SocketPool {
  readonly #origin: string;
  // Said outright, since NODE_TLS_REJECT_UNAUTHORIZED changes the default.
  readonly #connect = buildConnector({ rejectUnauthorized: true });
  readonly #all = new Set<PooledSocket>();
  readonly #idle: PooledSocket[] = [];
  #destroyed = false;

  constructor(origin: string) {
    this.#origin = origin;
  }

  take(): PooledSocket {
    const socket = this.#idle.pop() ?? this.takeNew();
    socket.takenAt = performance.now();
    return socket;
  }

  takeNew(): PooledSocket {
    const socket = new PooledSocket(this.#origin, this.#connect);
    if (this.#destroyed) this.discard(socket);
    else this.#all.add(socket);
    return socket;
  }

  release(socket: PooledSocket): void {
    socket.releasedAt = performance.now();
    this.#idle.push(socket);
  }

  /** For a socket that failed. After some errors, such as a certificate for another name, undici's never sends again. */
  discard(socket: PooledSocket): void {
    this.#all.delete(socket);
    void socket.client.destroy();
  }

  async destroy(): Promise<void> {
    this.#destroyed = true;
    await Promise.all([...this.#all].map(({ client }) => client.destroy()));
  }
}
