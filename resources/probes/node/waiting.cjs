const { setTimeout: sleep } = require('node:timers/promises');

const SLICE_MS = 250;
const MAX_SLICES = 8;
const QUIET_MS = 8;
const MIN_SLICE_MS = 50;

/**
 * @template T
 * @param {number} ms
 * @param {Promise<T>} promise
 * @returns {Promise<T | undefined>}
 */
const within = (ms, promise) => Promise.race([promise, sleep(ms, undefined)]);

/**
 * Waits for another thread while the process uses CPU: a slow machine gets time, and a blocked thread none.
 * @template T
 * @param {Promise<T>} promise
 * @returns {Promise<T | undefined>}
 */
async function whileWorking(promise) {
  for (let slice = 0; slice < MAX_SLICES; slice++) {
    const { value, workedMs } = await timed(SLICE_MS, promise);
    if (value !== undefined || workedMs < QUIET_MS) return value;
  }
  return undefined;
}

/**
 * Waits until the process has had `ms` of CPU, which takes longer on a busy machine, or uses none.
 * @template T
 * @param {number} ms
 * @param {Promise<T>} promise
 * @returns {Promise<T | undefined>}
 */
async function withinWork(ms, promise) {
  for (let left = ms, slice = 0; left > 0 && slice < MAX_SLICES; slice++) {
    const { value, workedMs } = await timed(Math.max(left, MIN_SLICE_MS), promise);
    if (value !== undefined || workedMs < QUIET_MS) return value;
    left -= workedMs;
  }
  return undefined;
}

/**
 * @template T
 * @param {number} ms
 * @param {Promise<T>} promise
 */
async function timed(ms, promise) {
  const start = process.cpuUsage();
  const value = await within(ms, promise);
  const { user, system } = process.cpuUsage(start);
  return { value, workedMs: (user + system) / 1000 };
}

module.exports = { whileWorking, within, withinWork };
