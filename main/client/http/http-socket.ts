import { connect, isIP, type Socket } from 'node:net';
import { StringDecoder } from 'node:string_decoder';
import { connect as connectTls } from 'node:tls';
import { HTTPParser } from 'http-parser-js';
import { addressOf } from './is-listening.ts';

/** Every socket reads into this, and is done with it before the next one reads. */
const READ_BUFFER = Buffer.allocUnsafe(256 * 1024);

const SKIP_BODY = 1;

export interface ResponseReader {
  readonly body: string;
  readonly requestId: number | undefined;
  /** The headers are names and values in turn. */
  onHead(status: number, headers: string[]): void;
  onText(text: string): void;
  onEnd(error?: Error): void;
  abort(): void;
}

/**
 * One HTTP/1.1 connection, for one exchange at a time. A general client spends more CPU on each request than a
 * fast server does, so this writes a request as one string and leaves the response to a parser.
 */
export class HttpSocket {
  idleSince = 0;
  reader: ResponseReader | undefined;
  readonly #socket: Socket;
  readonly #parser = new HTTPParser(HTTPParser.RESPONSE);
  readonly #decoder = new StringDecoder();
  #status = 0;
  #keepAlive = false;

  constructor(origin: URL, onClose: (socket: HttpSocket) => void) {
    this.#socket = openSocket(origin, (length) => this.#read(length))
      .setNoDelay()
      .on('error', (error) => this.destroy(error))
      .on('end', () => {
        // A body with no stated length ends with the connection.
        this.#parser.finish();
        this.destroy();
      })
      .on('close', () => onClose(this));
    this.#parser[HTTPParser.kOnHeadersComplete] = ({ statusCode, headers, shouldKeepAlive }) => {
      this.#status = statusCode;
      this.#keepAlive = shouldKeepAlive;
      if (statusCode >= 200) this.reader?.onHead(statusCode, headers);
      // Some servers never end an acknowledgement that has no length.
      return statusCode === 202 && !shouldKeepAlive ? SKIP_BODY : 0;
    };
    this.#parser[HTTPParser.kOnBody] = (chunk) => this.reader?.onText(this.#decoder.write(chunk));
    this.#parser[HTTPParser.kOnMessageComplete] = () => {
      if (this.#status < 200) return;
      if (!this.#keepAlive) this.#socket.destroy();
      this.idleSince = performance.now();
      this.#end();
    };
  }

  get closed(): boolean {
    return this.#socket.destroyed;
  }

  send(request: string, reader: ResponseReader): void {
    this.reader = reader;
    this.#socket.write(request);
  }

  /** Fails the exchange in flight, if there is one. */
  destroy(error?: Error): void {
    this.#socket.destroy();
    if (this.reader)
      this.#end(error ?? Object.assign(new Error('other side closed'), { code: 'ECONNRESET' }));
  }

  #read(length: number): boolean {
    // Bytes that nobody asked for would be taken for the next reply.
    const outcome = this.reader ? parse(this.#parser, length) : new Error('unexpected data');
    if (outcome instanceof Error) this.destroy(outcome);
    return true;
  }

  #end(error?: Error): void {
    const reader = this.reader;
    this.reader = undefined;
    const rest = this.#decoder.end();
    if (rest) reader?.onText(rest);
    reader?.onEnd(error);
  }
}

function parse(parser: InstanceType<typeof HTTPParser>, length: number): Error | undefined {
  const outcome = parser.execute(READ_BUFFER, 0, length);
  return typeof outcome === 'number'
    ? undefined
    : new Error(`the response is not valid HTTP (${outcome.message})`);
}

function openSocket(origin: URL, callback: (length: number) => boolean): Socket {
  const { host, port } = addressOf(origin);
  const options = { host, port, onread: { buffer: READ_BUFFER, callback } };
  // Verification is asked for outright, since NODE_TLS_REJECT_UNAUTHORIZED changes the default.
  return origin.protocol === 'https:'
    ? connectTls({ ...options, servername: isIP(host) ? undefined : host, rejectUnauthorized: true })
    : connect(options);
}
