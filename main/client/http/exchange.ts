import { StringDecoder } from 'node:string_decoder';
import { createParser, type EventSourceParser } from 'eventsource-parser';
import type { Dispatcher } from 'undici';
import { MAX_MESSAGE_BYTES, messageTooLarge } from '../limits.ts';

type ResponseHeaders = Record<string, string | string[] | undefined>;

export interface ExchangeListener {
  onHeaders?: (exchange: Exchange) => void;
  onEvent?: (event: string, data: string, exchange: Exchange) => void;
  onEnd(exchange: Exchange, error?: Error): void;
}

/** Reads one HTTP response: an SSE stream event by event, and any other body whole. */
export class Exchange implements Dispatcher.DispatchHandler {
  status = 0;
  headers: ResponseHeaders = {};
  lastEventId: string | undefined;
  retryMs: number | undefined;
  readonly #listener: ExchangeListener;
  #events: { parser: EventSourceParser; decoder: StringDecoder } | undefined;
  /** The body so far, or in a stream what has come since the last whole event. */
  #chunks: Buffer[] = [];
  #bytes = 0;
  #controller: Dispatcher.DispatchController | undefined;

  constructor(listener: ExchangeListener) {
    this.#listener = listener;
  }

  get isEventStream(): boolean {
    return this.#events !== undefined;
  }

  body(): string {
    const [first] = this.#chunks;
    return (first && this.#chunks.length === 1 ? first : Buffer.concat(this.#chunks)).toString();
  }

  /** Cuts a response that has begun. */
  abort(): void {
    this.#controller?.abort(new Error('The response is no longer needed.'));
  }

  // undici tells its two handler interfaces apart by this method.
  onRequestStart(): void {}

  onResponseStart(controller: Dispatcher.DispatchController, status: number, headers: ResponseHeaders): void {
    this.status = status;
    this.headers = headers;
    this.#controller = controller;
    this.#listener.onHeaders?.(this);
    if (status !== 200 || !String(headers['content-type']).toLowerCase().startsWith('text/event-stream'))
      return;
    const parser = createParser({
      onEvent: ({ id, event = 'message', data }) => {
        this.#chunks = [];
        this.#bytes = 0;
        this.lastEventId = id ?? this.lastEventId;
        this.#listener.onEvent?.(event, data, this);
      },
      onRetry: (retryMs) => {
        this.retryMs = retryMs;
      },
    });
    this.#events = { parser, decoder: new StringDecoder() };
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    this.#events?.parser.feed(this.#events.decoder.write(chunk));
    if (this.#bytes <= MAX_MESSAGE_BYTES) return;
    controller.abort(
      messageTooLarge('in one reply', 'Page large results, and end each SSE event with a blank line.'),
    );
  }

  onResponseEnd(): void {
    this.#listener.onEnd(this);
  }

  onResponseError(_controller: Dispatcher.DispatchController, error: Error): void {
    this.#listener.onEnd(this, error);
  }
}
