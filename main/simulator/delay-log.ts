import { createHistogram } from 'node:perf_hooks';
import type { Delays } from '../../shared/simulator.ts';

const MICROS_PER_MS = 1_000;

export class DelayLog {
  readonly #micros = createHistogram();

  record(ms: number): void {
    this.#micros.record(Math.max(1, Math.round(ms * MICROS_PER_MS)));
  }

  reset(): void {
    this.#micros.reset();
  }

  summary(): Delays {
    const micros = this.#micros;
    const { count } = micros;
    if (count === 0) return { count, mean: 0, p50: 0, p99: 0, max: 0 };
    const ms = (value: number): number => Math.round(value) / MICROS_PER_MS;
    return {
      count,
      mean: ms(micros.mean),
      p50: ms(micros.percentile(50)),
      p99: ms(micros.percentile(99)),
      max: ms(micros.max),
    };
  }
}
