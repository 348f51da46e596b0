import type { SimulatorRequest } from '../../shared/simulator.ts';

/**
 * No request needs a session, but the Python SDK opens its stream only if it has one. A server loses all of its
 * sessions at once, as in a restart, so an id need only name the server's generation, and none is stored.
 */
export class Sessions {
  readonly #generations: Uint32Array;
  readonly #expiring: boolean;

  constructor({ servers, expireRate }: SimulatorRequest) {
    this.#generations = new Uint32Array(servers);
    this.#expiring = expireRate > 0;
  }

  open(id: number): string {
    return `${this.#prefix(id)}${crypto.randomUUID()}`;
  }

  isExpired(id: number, session: string | undefined): boolean {
    return this.#expiring && session !== undefined && !session.startsWith(this.#prefix(id));
  }

  expire(id: number): void {
    this.#generations[id] = (this.#generations[id] ?? 0) + 1;
  }

  #prefix(id: number): string {
    return `${id}.${this.#generations[id]}.`;
  }
}
