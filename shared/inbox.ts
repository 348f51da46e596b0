/** Carries messages to a running job. Those that come before it listens are kept for it. */
export class Inbox<Message> {
  readonly #early: Message[] = [];
  #listener: ((message: Message) => void) | undefined;

  post(message: Message): void {
    if (this.#listener) this.#listener(message);
    else this.#early.push(message);
  }

  listen(listener: (message: Message) => void): void {
    this.#listener = listener;
    for (const message of this.#early.splice(0)) listener(message);
  }
}
