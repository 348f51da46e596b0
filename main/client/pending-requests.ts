/**
 * What waits under each request id. A `Map` that is filled and emptied this fast keeps the garbage collector busy for
 * milliseconds at a time, so ids, which count up, index a ring. Only a request that outlives a lap goes into a map.
 */
export class PendingRequests<Handler> {
  #ids = new Float64Array(64);
  #handlers = new Array<Handler | undefined>(64).fill(undefined);
  readonly #lapped = new Map<unknown, Handler>();

  add(id: number, handler: Handler): void {
    if (4 * this.#lapped.size > this.#ids.length) this.#grow();
    this.#place(id, handler);
  }

  #place(id: number, handler: Handler): void {
    const slot = id & (this.#ids.length - 1);
    const earlier = this.#handlers[slot];
    if (earlier !== undefined) this.#lapped.set(this.#ids[slot], earlier);
    this.#ids[slot] = id;
    this.#handlers[slot] = handler;
  }

  get(id: unknown): Handler | undefined {
    const slot = this.#slotOf(id);
    return slot < 0 ? this.#lapped.get(id) : this.#handlers[slot];
  }

  take(id: unknown): Handler | undefined {
    const handler = this.get(id);
    const slot = this.#slotOf(id);
    if (slot < 0) this.#lapped.delete(id);
    else this.#handlers[slot] = undefined;
    return handler;
  }

  /** The oldest first. */
  ids(): number[] {
    return this.#entries().map(([id]) => id);
  }

  /** The oldest first. */
  takeAll(): Handler[] {
    return this.#drain().map(([, handler]) => handler);
  }

  #slotOf(id: unknown): number {
    if (typeof id !== 'number') return -1;
    const slot = id & (this.#ids.length - 1);
    return this.#ids[slot] === id ? slot : -1;
  }

  #entries(): [number, Handler][] {
    const inRing = this.#handlers.flatMap((handler, slot) =>
      handler === undefined ? [] : [[this.#ids[slot], handler]],
    );
    return ([...this.#lapped, ...inRing] as [number, Handler][]).sort(([a], [b]) => a - b);
  }

  #drain(): [number, Handler][] {
    const entries = this.#entries();
    this.#lapped.clear();
    this.#handlers.fill(undefined);
    return entries;
  }

  #grow(): void {
    const entries = this.#drain();
    const size = 4 * this.#ids.length;
    this.#ids = new Float64Array(size);
    this.#handlers = new Array(size).fill(undefined);
    for (const [id, handler] of entries) this.#place(id, handler);
  }
}
