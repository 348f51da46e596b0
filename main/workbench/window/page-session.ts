import {
  type Channel,
  type HostMessage,
  inputSchemas,
  type PageMessage,
  type ParsedInputOf,
  pageMessageSchema,
} from '../../../shared/api.ts';
import { toErrorReport, WorkbenchError } from '../../../shared/errors.ts';
import { validate } from '../validate.ts';
import type { Handlers } from './handlers.ts';

/** One loaded page and the calls that it has in flight. */
export class PageSession {
  readonly #handlers: Handlers;
  readonly #send: (message: string) => void;
  readonly #calls = new Map<number, { abort: AbortController; settled: Promise<void> }>();
  #closed = false;

  constructor(handlers: Handlers, send: (message: string) => void) {
    this.#handlers = handlers;
    this.#send = send;
  }

  /** Returns false for text that no page of ours would send. */
  receive(text: string): boolean {
    const message = parseMessage(text);
    if (!message || this.#closed) return false;
    const { id } = message;
    if (message.type === 'abort') {
      this.#calls.get(id)?.abort.abort();
      return true;
    }
    if (this.#calls.has(id)) return false;
    const abort = new AbortController();
    const settled = this.#answer(message, abort.signal).finally(() => this.#calls.delete(id));
    this.#calls.set(id, { abort, settled });
    return true;
  }

  /** Aborts the page's jobs, and resolves when they have ended. */
  async close(): Promise<void> {
    this.#closed = true;
    const calls = [...this.#calls.values()];
    for (const { abort } of calls) abort.abort();
    await Promise.all(calls.map(({ settled }) => settled));
  }

  async #answer({ id, channel, input }: PageMessage & { type: 'call' }, signal: AbortSignal): Promise<void> {
    const emit = (event: unknown): void => this.#post({ type: 'event', id, event });
    try {
      if (!isChannel(channel)) throw unknownChannel(channel);
      const output = await dispatch(this.#handlers, channel, input, { signal, emit });
      this.#post({ type: 'result', id, output });
    } catch (error) {
      this.#post({ type: 'error', id, error: toErrorReport(error) });
    }
  }

  #post(message: HostMessage): void {
    if (!this.#closed) this.#send(JSON.stringify(message));
  }
}

function dispatch<C extends Channel>(
  handlers: Handlers,
  channel: C,
  input: unknown,
  call: { signal: AbortSignal; emit(event: unknown): void },
): Promise<unknown> {
  return handlers[channel](validate(inputSchemas[channel], input) as ParsedInputOf<C>, call);
}

function parseMessage(text: string): PageMessage | undefined {
  try {
    return pageMessageSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function isChannel(name: string): name is Channel {
  return Object.hasOwn(inputSchemas, name);
}

function unknownChannel(name: string): WorkbenchError {
  return new WorkbenchError({
    code: 'bad-usage',
    message: `There is no request "${name}".`,
    hint: 'Reload the page.',
  });
}
