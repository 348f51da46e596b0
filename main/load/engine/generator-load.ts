import type { EventLoopUtilization } from 'node:perf_hooks';

/** How much of the time under load this process was at work, and not waiting for the server. */
export class GeneratorLoad {
  #activeMs = 0;
  #idleMs = 0;

  add({ active, idle }: EventLoopUtilization): void {
    this.#activeMs += active;
    this.#idleMs += idle;
  }

  /** Nothing for a run that held no load. */
  get busyShare(): number | undefined {
    const totalMs = this.#activeMs + this.#idleMs;
    return totalMs > 0 ? this.#activeMs / totalMs : undefined;
  }
}
