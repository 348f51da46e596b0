interface Label {
  /** The id of its first handshake. */
  openingId?: unknown;
  newest: number;
  /** Its sessions by the id that each will use next. */
  expecting: Map<unknown, number[]>;
}

/**
 * Numbers the sessions of a trace. mcp-loadtest labels none and interleaves those of its workers, but each of them opens
 * with the same id and counts up from there.
 */
export class Sessions {
  readonly #labels = new Map<number, Label>();
  #count = 0;

  newest(label: number): number {
    return this.#label(label).newest;
  }

  ofRequest(label: number, id: unknown, isHandshake: boolean): number {
    const state = this.#label(label);
    const { expecting } = state;
    const opens = isHandshake && state.openingId === id;
    if (opens) state.newest = this.#count++;
    if (isHandshake) state.openingId ??= id;
    const session = (opens ? undefined : takeFirst(expecting, id)) ?? state.newest;
    if (typeof id === 'number') addLast(expecting, id + 1, session);
    return session;
  }

  #label(label: number): Label {
    const state = this.#labels.get(label) ?? { newest: this.#count++, expecting: new Map() };
    this.#labels.set(label, state);
    return state;
  }
}

export function addLast<Key, Item>(queues: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!queues.get(key)?.push(item)) queues.set(key, [item]);
}

export function takeFirst<Key, Item>(queues: Map<Key, Item[]>, key: Key): Item | undefined {
  const queue = queues.get(key);
  if (queue?.length === 1) queues.delete(key);
  return queue?.shift();
}
