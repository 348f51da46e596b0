import { type HostMessage, type PageMessage, pageMessageSchema } from '../../../shared/api/messages.ts';
import type { PageCall } from './page-call.ts';

/** Returns false if its own page has gone too. */
export type Adopter = (call: PageCall) => boolean;

export interface CallKeeper {
  start(channel: string, input: unknown): PageCall;
  /** Takes a lasting call whose page has gone. */
  orphan(call: PageCall): void;
  offerOrphans(adopt: Adopter): void;
}

/** One loaded page and the calls that it has in flight. */
export class PageSession {
  readonly #keeper: CallKeeper;
  readonly #send: (message: string) => void;
  readonly #calls = new Map<number, PageCall>();
  #lastAdoptedId = 0;
  #closed = false;

  constructor(keeper: CallKeeper, send: (message: string) => void) {
    this.#keeper = keeper;
    this.#send = send;
  }

  /** Returns false for text that no page of ours would send. */
  receive(text: string): boolean {
    const message = parseMessage(text);
    if (!message || this.#closed) return false;
    if (message.type === 'adopt') this.#keeper.offerOrphans((call) => this.#adopt(call));
    else if (message.type === 'abort') this.#calls.get(message.id)?.abort();
    else if (this.#calls.has(message.id)) return false;
    else this.#follow(message.id, this.#keeper.start(message.channel, message.input));
    return true;
  }

  /** Ends the page's calls, but for those that a reloaded page may take over. */
  close(): void {
    this.#closed = true;
    for (const call of this.#calls.values()) {
      call.listen(undefined);
      if (call.lasting) this.#keeper.orphan(call);
      else call.abort();
    }
    this.#calls.clear();
  }

  #adopt(call: PageCall): boolean {
    if (this.#closed) return false;
    const id = --this.#lastAdoptedId;
    this.#post({ type: 'adopted', id, channel: call.channel, input: call.input });
    this.#follow(id, call);
    return true;
  }

  #follow(id: number, call: PageCall): void {
    this.#calls.set(id, call);
    call.listen((message) => {
      if (message.type !== 'event') this.#calls.delete(id);
      this.#post({ ...message, id });
    });
  }

  #post(message: HostMessage): void {
    this.#send(JSON.stringify(message));
  }
}

function parseMessage(text: string): PageMessage | undefined {
  try {
    return pageMessageSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
