const { setTimeout: sleep } = require('node:timers/promises');

const SLICE_MS = 250;
const MAX_SLICES = 8;
const QUIET_CPU_MICROSECONDS = 8_000;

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
    const start = process.cpuUsage();
    const value = await within(SLICE_MS, promise);
    const { user, system } = process.cpuUsage(start);
    if (value !== undefined || user + system < QUIET_CPU_MICROSECONDS) return value;
  }
  return undefined;
}

module.exports = { whileWorking, within };
