/** A library with one connection. Tests install it as `tiny-pool`. */
export class Pool {
  #free = true;
  #waiting = [];

  async acquire() {
    if (!this.#free) await new Promise((resolve) => this.#waiting.push(resolve));
    this.#free = false;
    return { release: () => this.#release() };
  }

  #release() {
    this.#free = this.#waiting.length === 0;
    this.#waiting.shift()?.();
  }
}
