import type { IncomingHttpHeaders } from 'node:http';
import { StringDecoder } from 'node:string_decoder';
import { brotliDecompressSync, constants, unzipSync } from 'node:zlib';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { MAX_MESSAGE_BYTES } from '../client/limits.ts';
import { isEventStream } from './sse-endpoint.ts';

const AFTER_LAST_EVENT = /^.*(?:\r\n\r\n|\n\n|\r\r)/s;

/** The body of a request or a response: one message, or a stream of events. A compressed one is read at its end. */
export class HttpBody {
  /** It is too long, or in an encoding that cannot be read. */
  unreadable = false;
  /** Of a stream, the text since its last whole event. */
  unfinished = '';
  readonly #encoding: string | undefined;
  readonly #onEvent: (event: EventSourceMessage) => void;
  readonly #parser: ReturnType<typeof createParser> | undefined;
  readonly #decoder = new StringDecoder();
  #parts: Buffer[] = [];
  #bytes = 0;
  #lastChars = '';

  constructor(headers: IncomingHttpHeaders, onEvent: (event: EventSourceMessage) => void) {
    const encoding = headers['content-encoding']?.toLowerCase();
    this.#encoding = encoding === 'identity' ? undefined : encoding;
    this.#onEvent = onEvent;
    this.#parser = isEventStream(headers) ? createParser({ onEvent }) : undefined;
  }

  push(bytes: Buffer): void {
    if (this.unreadable) return;
    if (this.#parser && !this.#encoding) this.#feed(this.#decoder.write(bytes));
    else {
      this.#parts.push(bytes);
      this.#bytes += bytes.length;
    }
    if (this.#bytes + this.unfinished.length <= MAX_MESSAGE_BYTES) return;
    this.unreadable = true;
    this.unfinished = '';
    this.#parts = [];
    this.#parser?.reset();
  }

  end(): void {
    if (this.#parts.length === 0) return;
    let text: string;
    try {
      text = this.#decode(Buffer.concat(this.#parts.splice(0))).toString();
    } catch {
      this.unreadable = true;
      return;
    }
    if (this.#parser) this.#feed(text);
    else this.#onEvent({ data: text });
  }

  #feed(text: string): void {
    this.#parser?.feed(text);
    // Only the new text is searched, with enough of the old for a blank line that spans both.
    const overlap = this.#lastChars + text;
    const ended = AFTER_LAST_EVENT.exec(overlap)?.[0].length;
    this.unfinished = ended === undefined ? this.unfinished + text : overlap.slice(ended);
    this.#lastChars = overlap.slice(Math.max(ended ?? 0, overlap.length - 3));
  }

  #decode(bytes: Buffer): Buffer {
    const maxOutputLength = MAX_MESSAGE_BYTES;
    if (!this.#encoding) return bytes;
    return this.#encoding === 'br'
      ? brotliDecompressSync(bytes, { maxOutputLength, finishFlush: constants.BROTLI_OPERATION_FLUSH })
      : unzipSync(bytes, { maxOutputLength, finishFlush: constants.Z_SYNC_FLUSH });
  }
}
