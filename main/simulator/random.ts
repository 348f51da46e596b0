/** Keeps the draws for one purpose apart from those for another. */
export const DRAW = {
  toolCount: 1,
  names: 2,
  schema: 3,
  order: 4,
  target: 5,
  interval: 6,
  fault: 7,
  latency: 8,
  jitter: 9,
  drop: 10,
  variety: 11,
} as const;

const RANGE = 2 ** 30;

/** 30 bits, which V8 holds without boxing. A draw depends on its arguments alone, never on the draws before it. */
export function hash(key: number, purpose: number, index: number): number {
  return mix(mix(key + Math.imul(purpose, 0x9e3779b9)) ^ index) >>> 2;
}

/** From 0 up to, but not including, 1. */
export function unit(key: number, purpose: number, index: number): number {
  return hash(key, purpose, index) / RANGE;
}

/** What all of one server's draws start from. */
export function serverKey(seed: number, id: number): number {
  return hash(mix(seed) ^ Math.floor(seed / 2 ** 32), 0, id);
}

/** MurmurHash3's finaliser. */
function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}
