import { RequestFailure } from './json-rpc.ts';
import { MAX_MESSAGE_BYTES, messageTooLarge } from './limits.ts';
import { LineReader } from './line-reader.ts';
import { describeExit, type ServerProcess } from './process/server-process.ts';
import type { Receiver, Transport } from './transport.ts';

export class StdioTransport implements Transport {
  readonly name = 'stdio';
  readonly server: ServerProcess;
  readonly #lines: LineReader;
  #outgoing = '';

  constructor(server: ServerProcess, receiver: Receiver) {
    this.server = server;
    let readAt = 0;
    this.#lines = new LineReader((line) => receiver.onMessage(line, readAt));
    server.stdout.on('data', (chunk: Buffer) => {
      readAt = performance.now();
      this.#lines.push(chunk);
      if (this.#lines.unfinishedBytes <= MAX_MESSAGE_BYTES) return;
      const cause = messageTooLarge(
        'on stdout without a newline',
        'MCP over stdio is one JSON message a line. Write logs and raw data to stderr.',
      );
      receiver.onClosed(new RequestFailure('Malformed', cause.message, { cause }));
      server.stdout.pause();
    });
    server.stdout.once('close', async () => {
      const exit = await server.exitSoon();
      receiver.onClosed(
        exit
          ? new RequestFailure('Crash', `The server ${describeExit(exit)}.`)
          : new RequestFailure('Disconnected', 'The server closed its stdout.'),
      );
    });
  }

  request(_id: number, text: string): void {
    // All that is sent in one turn of the event loop leaves in one write.
    if (this.#outgoing === '') process.nextTick(this.#flush);
    this.#outgoing += `${text}\n`;
  }

  async send(text: string): Promise<void> {
    this.request(0, text);
  }

  unfinished(): string[] {
    return [this.#lines.unfinished()];
  }

  async close(): Promise<void> {
    this.#flush();
  }

  readonly #flush = (): void => {
    if (this.#outgoing !== '' && this.server.stdin.writable) this.server.stdin.write(this.#outgoing);
    this.#outgoing = '';
  };
}
