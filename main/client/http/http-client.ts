import { isOutOfDescriptors, socketFailure } from '../socket-failure.ts';
import type { Receiver } from '../transport.ts';
import { withBasicAuth } from '../user-headers.ts';
import { Exchange, type ExchangeListener } from './exchange.ts';
import { SocketPool } from './socket-pool.ts';

const MAX_REDIRECTS = 5;
const KEEPS_METHOD = new Set([307, 308]);
const BECOMES_GET = new Set([301, 302, 303]);

/** A URL that moves when it is redirected, so that only its first requests pay for that. */
export interface Endpoint {
  url: URL;
}

export interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE';
  endpoint: Endpoint;
  /** Names and values in turn. */
  headers: readonly string[];
  body?: string;
}

/** The HTTP under both HTTP transports. It talks to one origin only, so no credential reaches another. */
export class HttpClient {
  readonly #receiver: Receiver;
  readonly #sockets: SocketPool;
  readonly #userHeaders: string[];
  readonly #open = new Set<Exchange>();

  constructor(url: URL, headers: Record<string, string>, receiver: Receiver) {
    this.#receiver = receiver;
    this.#sockets = new SocketPool(url.origin);
    this.#userHeaders = Object.entries(withBasicAuth(headers, url)).flat();
  }

  get openCount(): number {
    return this.#open.size;
  }

  /** The listener never runs before this returns. */
  dispatch(
    request: HttpRequest,
    listener: ExchangeListener,
    redirects = 0,
    socket = this.#sockets.take(),
  ): void {
    const { method, endpoint, body } = request;
    const { url } = endpoint;
    const exchange = new Exchange({
      onHeaders: listener.onHeaders,
      onEvent: listener.onEvent,
      onEnd: (_, error) => {
        this.#open.delete(exchange);
        if (error) {
          // undici reports a request that it refuses before `dispatch` returns.
          const undelivered = exchange.status === 0 && socket.wasClosedWhileIdle(error);
          setImmediate(() => {
            this.#sockets.discard(socket);
            if (undelivered) return this.dispatch(request, listener, redirects, this.#sockets.takeNew());
            if (isOutOfDescriptors(error)) this.#giveUp(error);
            listener.onEnd(exchange, error);
          });
          return;
        }
        this.#sockets.release(socket);
        const moved = redirects < MAX_REDIRECTS && redirectOf(exchange, method, url);
        if (!moved) return listener.onEnd(exchange);
        endpoint.url = moved;
        this.dispatch(request, listener, redirects + 1);
      },
    });
    this.#open.add(exchange);
    const headers = [...request.headers, ...this.#userHeaders];
    socket.client.dispatch({ method, path: url.pathname + url.search, headers, body }, exchange);
  }

  unfinished(): string {
    // Comment lines only keep a stream alive.
    const bodies = [...this.#open].map((exchange) => exchange.body().replace(/^:.*$/gm, '').trim());
    return bodies.find(Boolean) ?? '';
  }

  destroy(): Promise<void> {
    return this.#sockets.destroy();
  }

  /** The run needs descriptors to wind up. */
  #giveUp(error: Error): void {
    this.#receiver.onClosed(socketFailure(error));
    void this.destroy();
  }
}

function redirectOf({ status, headers: { location } }: Exchange, method: string, from: URL): URL | undefined {
  if (!KEEPS_METHOD.has(status) && !(method === 'GET' && BECOMES_GET.has(status))) return undefined;
  const next = typeof location === 'string' ? URL.parse(location, from.href) : null;
  if (next?.origin !== from.origin) return undefined;
  // A rule that adds a slash often forgets the query, which holds a key or the session.
  if (next.pathname !== from.pathname) next.search ||= from.search;
  return next;
}
