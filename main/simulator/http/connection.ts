import type { Socket } from 'node:net';
import { refusal } from '../protocol/outcome.ts';
import type { Stream } from '../subscriber.ts';
import { type HttpRequest, type RequestListener, RequestReader } from './request-reader.ts';
import { CONTINUE, chunk, event, type HttpResponse, LAST_CHUNK, responseHead, streamHead } from './wire.ts';

/** In seconds. Clients drop an idle connection well before `idle`, so they never race us for it. */
const PATIENCE = { idle: 300, request: 30, closing: 5, heartbeat: 25 };
const MAX_UNSENT_BYTES = 64 * 1024;

export type Handler = (request: HttpRequest, connection: Connection) => void;

/** One HTTP/1.1 connection. It answers requests in the order that they came, and may end as an event stream. */
export class Connection implements RequestListener, Stream {
  readonly out: Socket;
  onClose: (() => void) | undefined;
  readonly #handle: Handler;
  #state: 'open' | 'hung' | 'streaming' | 'closing' = 'open';
  #reader: RequestReader | undefined = new RequestReader(this);
  #current: HttpRequest | undefined;
  /** A response in the queue is the refusal of what could not be read. */
  #queue: (HttpRequest | HttpResponse | 'continue')[] = [];
  #advancing = false;
  #lastResponse = false;
  #chunked = true;
  #quietSeconds = 0;

  constructor(socket: Socket, handle: Handler) {
    this.out = socket;
    this.#handle = handle;
    socket.on('data', (data: Buffer) => this.#read(data)).on('error', ignore);
  }

  /** Whether the client is still there to be answered. */
  get open(): boolean {
    return this.#state === 'open' && this.out.writable;
  }

  onRequest(request: HttpRequest): void {
    this.#queue.push(request);
  }

  onExpectation(): void {
    this.#queue.push('continue');
  }

  respond(response: HttpResponse): void {
    const request = this.#current;
    const keepAlive = request?.keepAlive === true && !this.#lastResponse;
    const head = responseHead(response, keepAlive);
    this.out.write(request?.method === 'HEAD' ? head : head + response.body);
    this.#current = undefined;
    this.#quietSeconds = 0;
    if (keepAlive) this.#advance();
    else this.end();
  }

  hang(): void {
    if (this.#lastResponse) this.cut();
    else this.#stopReading('hung');
  }

  /** Returns false if the server is closing, in which case the stream has ended after its first message. */
  openStream(firstMessage?: string, headers = ''): boolean {
    this.#chunked = this.#current?.takesChunks === true;
    this.#stopReading('streaming');
    this.out.write(streamHead(this.#chunked, headers) + (firstMessage ? this.frame(firstMessage) : ''));
    if (this.#lastResponse) this.end();
    return !this.#lastResponse;
  }

  frame(message: string): string {
    return this.#streamed(event(message));
  }

  /** What the client still sends is read and dropped: closing on it would reset the connection, and lose our reply. */
  end(): void {
    if (this.#state === 'streaming' && this.#chunked && this.out.writable) this.out.write(LAST_CHUNK);
    this.#stopReading('closing');
    this.out.end();
  }

  cut(): void {
    this.out.destroy();
  }

  /** Lets a request that is being answered finish. */
  shutDown(): void {
    this.#lastResponse = true;
    if (this.#state === 'hung') this.cut();
    else if (!this.#current) this.out.destroySoon();
  }

  /** Called once a second, in place of a timer for each connection. */
  tick(): void {
    const quiet = ++this.#quietSeconds;
    if (this.#state === 'streaming') {
      if (quiet > PATIENCE.heartbeat && this.out.writable && this.out.writableLength === 0) {
        this.out.write(this.#streamed(':\n\n'));
      }
    } else if (this.#state === 'closing') {
      if (quiet > (this.out.writableLength > 0 ? PATIENCE.idle : PATIENCE.closing)) this.cut();
    } else if (this.#state === 'open' && !this.#current) {
      if (quiet > PATIENCE.idle) this.cut();
      else if (quiet > PATIENCE.request && this.#reader?.midRequest && this.#queue.length === 0) {
        this.respond(refusal(408, `The request was not complete after ${PATIENCE.request} seconds.`));
      }
    }
  }

  #streamed(text: string): string {
    this.#quietSeconds = 0;
    return this.#chunked ? chunk(text) : text;
  }

  #read(data: Buffer): void {
    if (!this.#reader) return;
    if (!this.#reader.midRequest) this.#quietSeconds = 0;
    const refused = this.#reader.read(data);
    if (refused) {
      this.#reader = undefined;
      this.#queue.push(refused);
    }
    this.#advance();
  }

  /** Reading pauses while requests wait, which bounds them for a client that sends and does not read. */
  #advance(): void {
    if (this.#advancing) return;
    this.#advancing = true;
    while (!this.#current && this.open && this.out.writableLength < MAX_UNSENT_BYTES) {
      const next = this.#queue.shift();
      if (next === undefined) break;
      if (next === 'continue') this.out.write(CONTINUE);
      else if ('status' in next) this.respond(next);
      else {
        this.#current = next;
        this.#handle(next, this);
      }
    }
    this.#advancing = false;
    if (this.#queue.length === 0) {
      if (this.out.isPaused()) this.out.resume();
      return;
    }
    this.out.pause();
    if (!this.#current) this.out.once('drain', () => this.#advance());
  }

  #stopReading(state: 'hung' | 'streaming' | 'closing'): void {
    this.#state = state;
    this.#reader = undefined;
    this.#current = undefined;
    this.#queue.length = 0;
    this.#quietSeconds = 0;
    this.out.resume();
  }
}

/** An error is followed by `close`, which is all that matters. */
function ignore(): void {}
