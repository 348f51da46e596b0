import type { SimulatorRequest } from '../../shared/simulator.ts';
import { DRAW, serverKey, unit } from './random.ts';

const HALF_BLOCK = 8;
const BLOCK = 2 * HALF_BLOCK;
/** A timer's grain. */
const LEAST_MAX_MS = 1;
const FIRST_SPREAD_MS = 1_000;

export interface Position {
  /** How many changes the server has had. */
  version: number;
  nextAt: number;
}

/**
 * When each server changes, in milliseconds from the start. Each interval is uniform between the limits. They come
 * in blocks whose second half mirrors the first, so all blocks are equally long and any time is found at once.
 */
export class Schedule {
  readonly #seed: number;
  readonly #min: number;
  readonly #spread: number;
  readonly #blockMs: number;
  readonly #still: boolean;

  constructor({ seed, minMutationIntervalMs: min, maxMutationIntervalMs: max, contract }: SimulatorRequest) {
    this.#seed = seed;
    this.#min = min;
    this.#spread = Math.max(max, LEAST_MAX_MS) - min;
    this.#blockMs = HALF_BLOCK * (2 * min + this.#spread);
    this.#still = contract !== undefined;
  }

  positionAt(id: number, now: number): Position {
    if (this.#still) return { version: 0, nextAt: Number.POSITIVE_INFINITY };
    const key = serverKey(this.#seed, id);
    const firstAt = this.#firstAt(key);
    const blocks = Math.max(0, Math.floor((now - firstAt) / this.#blockMs));
    let version = blocks * BLOCK;
    let nextAt = firstAt + blocks * this.#blockMs;
    while (nextAt <= now) nextAt += this.#interval(key, version++);
    return { version, nextAt };
  }

  /** Changes count from 0. */
  timeOf(id: number, change: number): number {
    const key = serverKey(this.#seed, id);
    const blocks = Math.floor(change / BLOCK);
    let at = this.#firstAt(key) + blocks * this.#blockMs;
    for (let earlier = blocks * BLOCK; earlier < change; earlier++) at += this.#interval(key, earlier);
    return at;
  }

  /** With equal limits, the whole fleet would otherwise change in the same instant, every time. */
  #firstAt(key: number): number {
    const spread = Math.max(this.#spread, Math.min(this.#min, FIRST_SPREAD_MS));
    return this.#min + spread * unit(key, DRAW.interval, -1);
  }

  #interval(key: number, afterChange: number): number {
    const mirrored = afterChange % BLOCK >= HALF_BLOCK;
    const draw = unit(key, DRAW.interval, mirrored ? afterChange - HALF_BLOCK : afterChange);
    return this.#min + this.#spread * (mirrored ? 1 - draw : draw);
  }
}
