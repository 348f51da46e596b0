import type { SimulatorRequest } from '../../shared/simulator.ts';

/**
 * Session ids, given out only when they are to expire. A server loses all of its sessions at once, as in a restart,
 * so an id need only name the server's generation, and none is stored.
 */
export class Sessions {
  readonly #generations: Uint32Array | undefined;

  constructor({ servers, expireRate }: SimulatorRequest) {
    this.#generations = expireRate > 0 ? new Uint32Array(servers) : undefined;
  }

  open(id: number): string | undefined {
    return this.#generations && `${this.#prefix(id)}${crypto.randomUUID()}`;
  }

  isExpired(id: number, session: string | undefined): boolean {
    return this.#generations !== undefined && session !== undefined && !session.startsWith(this.#prefix(id));
  }

  expire(id: number): void {
    if (this.#generations) this.#generations[id] = (this.#generations[id] ?? 0) + 1;
  }

  #prefix(id: number): string {
    return `${id}.${this.#generations?.[id]}.`;
  }
}
