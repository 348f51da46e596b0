import { CHANNELS, type Channel, type ParsedInputOf } from '../../../shared/api/index.ts';
import type { CallMessage } from '../../../shared/api/messages.ts';
import { badUsage, toErrorReport } from '../../../shared/errors.ts';
import { validate } from '../validate.ts';
import type { CallContext, Handlers } from './handlers/handlers.ts';

/** Of more than this, a page that takes a call over gets the first few and the latest. */
const EVENTS_KEPT = { most: 20_000, first: 100 };

/** One request of a page, from its input to its outcome. */
export class PageCall {
  readonly channel: string;
  readonly input: unknown;
  readonly lasting: boolean;
  readonly settled: Promise<void>;
  readonly #abort = new AbortController();
  readonly #history: CallMessage[] = [];
  #listener: ((message: CallMessage) => void) | undefined;

  constructor(handlers: Handlers, channel: string, input: unknown) {
    this.channel = channel;
    this.input = input;
    this.lasting = isChannel(channel) && CHANNELS[channel].lasting;
    const emit = (event: unknown): void => this.#post({ type: 'event', event });
    this.settled = dispatch(handlers, channel, input, { signal: this.#abort.signal, emit }).then(
      (output) => this.#post({ type: 'result', output }),
      (error: unknown) => this.#post({ type: 'error', error: toErrorReport(error) }),
    );
  }

  /** The listener first gets the messages so far. */
  listen(listener: ((message: CallMessage) => void) | undefined): void {
    this.#listener = listener;
    for (const message of this.#history) listener?.(message);
  }

  abort(): void {
    this.#abort.abort();
  }

  #post(message: CallMessage): void {
    this.#listener?.(message);
    if (this.#listener && !this.lasting) return;
    if (this.#history.push(message) > EVENTS_KEPT.most)
      this.#history.splice(EVENTS_KEPT.first, EVENTS_KEPT.most / 2);
  }
}

async function dispatch<C extends Channel>(
  handlers: Handlers,
  channel: C | string,
  input: unknown,
  call: CallContext<unknown>,
): Promise<unknown> {
  if (!isChannel(channel)) throw badUsage(`There is no request "${channel}".`, 'Reload the page.');
  return handlers[channel as C](validate(CHANNELS[channel].input, input) as ParsedInputOf<C>, call);
}

function isChannel(name: string): name is Channel {
  return Object.hasOwn(CHANNELS, name);
}
