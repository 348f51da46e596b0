import { setTimeout as sleep } from 'node:timers/promises';
import { decodeLeniently } from '../../redaction/secrets.ts';
import { settleWithin } from '../../settle-within.ts';
import type { MessageHeaders, Receiver, Transport } from '../transport.ts';
import { Exchange } from './exchange.ts';
import { httpFailure } from './http-failure.ts';
import { SocketPool } from './socket-pool.ts';

const VERB_HEADERS = {
  POST: ['content-type', 'application/json', 'accept', 'application/json, text/event-stream'],
  GET: ['accept', 'text/event-stream'],
  DELETE: [],
} as const;
const MAX_REDIRECTS = 5;
const DEFAULT_RETRY_MS = 1_000;
const MAX_RETRY_MS = 60_000;
const GOODBYE_MS = 300;

interface Outgoing {
  verb: keyof typeof VERB_HEADERS;
  headers: MessageHeaders;
  body?: string;
  /** The event after which a broken stream goes on. */
  resumeAfter?: string;
  redirects?: number;
}

type OnEnd = (exchange: Exchange, error?: Error) => void;

/** Streamable HTTP. */
export class HttpTransport implements Transport {
  readonly #receiver: Receiver;
  readonly #sockets: SocketPool;
  readonly #userHeaders: string[];
  readonly #open = new Set<Exchange>();
  readonly #closing = new AbortController();
  #url: URL;
  #sessionHeader: string[] = [];
  #listenHeaders: MessageHeaders = [];

  constructor(url: string, headers: Record<string, string>, receiver: Receiver) {
    this.#receiver = receiver;
    this.#url = new URL(url);
    this.#sockets = new SocketPool(this.#url.origin);
    this.#userHeaders = Object.entries(withBasicAuth(headers, this.#url)).flat();
  }

  request(id: number, body: string, headers: MessageHeaders): void {
    this.#awaitReply(id, { verb: 'POST', headers, body });
  }

  send(body: string, headers: MessageHeaders): Promise<void> {
    return new Promise((resolve) => this.#dispatch({ verb: 'POST', headers, body }, () => resolve()));
  }

  listen(headers: MessageHeaders, resumeAfter?: string): void {
    this.#listenHeaders = headers;
    // The stream is optional: a server may refuse it, but one that it ends is to be opened again.
    this.#dispatch({ verb: 'GET', headers, resumeAfter }, (exchange) => {
      if (exchange.isEventStream) this.#retry(exchange, () => this.listen(headers, exchange.lastEventId));
    });
  }

  unfinished(): string {
    // Comment lines only keep a stream alive.
    const bodies = [...this.#open].map((exchange) => exchange.body().replace(/^:.*$/gm, '').trim());
    return bodies.find(Boolean) ?? '';
  }

  async close(): Promise<void> {
    this.#closing.abort();
    if (this.#sessionHeader.length > 0) {
      const ended = new Promise((resolve) =>
        this.#dispatch({ verb: 'DELETE', headers: this.#listenHeaders }, resolve),
      );
      await settleWithin(GOODBYE_MS, ended);
    }
    await this.#sockets.destroy();
  }

  #awaitReply(id: number, outgoing: Outgoing): void {
    this.#dispatch(outgoing, (exchange, error) => {
      if (!error && exchange.status === 200 && !exchange.isEventStream)
        this.#receiver.onMessage(exchange.body());
      if (!this.#receiver.isPending(id)) return;
      const resumeAfter = exchange.lastEventId ?? outgoing.resumeAfter;
      if (exchange.isEventStream && resumeAfter && this.#sessionHeader.length > 0) {
        this.#retry(exchange, () =>
          this.#awaitReply(id, { verb: 'GET', headers: outgoing.headers, resumeAfter }),
        );
      } else if (error || exchange.status !== 202) {
        this.#receiver.onRequestFailed(id, httpFailure(exchange, error));
      }
    });
  }

  #retry({ retryMs = DEFAULT_RETRY_MS }: Exchange, again: () => void): void {
    sleep(Math.min(retryMs, MAX_RETRY_MS), undefined, { signal: this.#closing.signal }).then(again, () => {});
  }

  #dispatch(outgoing: Outgoing, onEnd: OnEnd): void {
    const { verb, body, resumeAfter, redirects = 0 } = outgoing;
    const socket = this.#sockets.take();
    const exchange = new Exchange({
      onHeaders: this.#onHeaders,
      onEvent: this.#onEvent,
      onEnd: (_, error) => {
        this.#open.delete(exchange);
        this.#sockets.release(socket);
        if (redirects < MAX_REDIRECTS && this.#follow(exchange)) {
          this.#dispatch({ ...outgoing, redirects: redirects + 1 }, onEnd);
        } else if (error) {
          // undici reports a request that it refuses before `dispatch` returns.
          setImmediate(onEnd, exchange, error);
        } else {
          onEnd(exchange);
        }
      },
    });
    this.#open.add(exchange);
    const headers = [
      ...VERB_HEADERS[verb],
      ...this.#userHeaders,
      ...this.#sessionHeader,
      ...outgoing.headers,
    ];
    if (resumeAfter) headers.push('last-event-id', resumeAfter);
    socket.dispatch({ method: verb, path: this.#url.pathname + this.#url.search, headers, body }, exchange);
  }

  /** Only within the origin, so that no credential reaches another one. */
  #follow({ status, headers: { location } }: Exchange): boolean {
    if ((status !== 307 && status !== 308) || typeof location !== 'string') return false;
    const next = URL.canParse(location, this.#url.href) ? new URL(location, this.#url) : undefined;
    if (next?.origin !== this.#url.origin) return false;
    this.#url = next;
    return true;
  }

  readonly #onHeaders = ({ 'mcp-session-id': session }: Exchange['headers']): void => {
    if (typeof session === 'string' && session !== this.#sessionHeader[1]) {
      this.#sessionHeader = ['mcp-session-id', session];
    }
  };

  readonly #onEvent = (data: string): void => this.#receiver.onMessage(data);
}

function withBasicAuth(headers: Record<string, string>, { username, password }: URL): Record<string, string> {
  if (!(username || password) || Object.keys(headers).some((name) => /^authorization$/i.test(name)))
    return headers;
  const login = Buffer.from(`${decodeLeniently(username)}:${decodeLeniently(password)}`).toString('base64');
  return { ...headers, authorization: `Basic ${login}` };
}
