import { createParser, type EventSourceParser } from 'eventsource-parser';
import { MAX_MESSAGE_BYTES, messageTooLarge } from '../limits.ts';
import type { HttpSocket, ResponseReader } from './http-socket.ts';

const EVENT_STREAM = /^text\/event-stream/i;
const EVENT_END = /\r\n\r\n|\n\n|\r\r/;

export interface ExchangeListener {
  /** The JSON-RPC request that it waits for. */
  requestId?: number;
  onHeaders?: (exchange: Exchange) => void;
  onEvent?: (event: string, data: string, exchange: Exchange) => void;
  onEnd(exchange: Exchange, error?: Error): void;
}

/** Reads one HTTP response: an SSE stream event by event, and any other body whole. */
export class Exchange implements ResponseReader {
  status = 0;
  /** The body so far, or in a stream what has come since the last whole event. */
  body = '';
  lastEventId: string | undefined;
  retryMs: number | undefined;
  /** Nothing for a request that could not be sent. */
  readonly #socket: HttpSocket | undefined;
  readonly #listener: ExchangeListener;
  #headers: string[] = [];
  #hasNewEvent = false;
  #events: EventSourceParser | undefined;

  constructor(socket: HttpSocket | undefined, listener: ExchangeListener) {
    this.#socket = socket;
    this.#listener = listener;
  }

  get requestId(): number | undefined {
    return this.#listener.requestId;
  }

  get isEventStream(): boolean {
    return this.#events !== undefined;
  }

  /** `name` is in lower case. */
  header(name: string): string | undefined {
    const headers = this.#headers;
    for (let index = 0; index < headers.length; index += 2) {
      const candidate = headers[index] as string;
      if (candidate.length === name.length && candidate.toLowerCase() === name) return headers[index + 1];
    }
    return undefined;
  }

  /** Cuts a response that has not ended. */
  abort(): void {
    this.#socket?.destroy(new Error('The response is no longer needed.'));
  }

  onHead(status: number, headers: string[]): void {
    this.status = status;
    this.#headers = headers;
    this.#listener.onHeaders?.(this);
    if (status !== 200 || !EVENT_STREAM.test(this.header('content-type') ?? '')) return;
    this.#events = createParser({
      onEvent: ({ id, event = 'message', data }) => {
        this.#hasNewEvent = true;
        this.lastEventId = id ?? this.lastEventId;
        this.#listener.onEvent?.(event, data, this);
      },
      onRetry: (retryMs) => {
        this.retryMs = retryMs;
      },
    });
  }

  onText(text: string): void {
    this.body += text;
    this.#events?.feed(text);
    if (this.#hasNewEvent) this.body = text.endsWith('\n\n') ? '' : (text.split(EVENT_END).at(-1) ?? '');
    this.#hasNewEvent = false;
    if (this.body.length <= MAX_MESSAGE_BYTES) return;
    this.#socket?.destroy(
      messageTooLarge('in one reply', 'Page large results, and end each SSE event with a blank line.'),
    );
  }

  onEnd(error?: Error): void {
    this.#listener.onEnd(this, error);
  }
}
