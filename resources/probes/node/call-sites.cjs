/** @import { Frame } from './types.js' */

const DEPTH = 16;

/** @type {Map<string, Frame[]>} */
const distinctStacks = new Map();
/** @type {WeakMap<object, Frame[]>} */
const resolvedSites = new WeakMap();

/**
 * Remembers the stack of the caller of `above`, and leaves the costly part to whoever reads it.
 * @param {Function} above
 * @returns {{ stack?: unknown }}
 */
function captureSite(above, depth = DEPTH) {
  const site = {};
  const limit = Error.stackTraceLimit;
  // Reflect.set does not throw in a server that has frozen Error.
  Reflect.set(Error, 'stackTraceLimit', depth);
  Error.captureStackTrace(site, above);
  Reflect.set(Error, 'stackTraceLimit', limit);
  return site;
}

/**
 * The synchronous frames of a site, innermost first. Equal stacks are the same array.
 * @param {{ stack?: unknown }} site
 * @returns {Frame[]}
 */
function framesOf(site) {
  const known = resolvedSites.get(site);
  if (known) return known;
  // Where the server has promise hooks too, as AsyncLocalStorage does on Node 20, Node calls each in turn.
  const calls = callSitesOf(site).filter((call) => call.getFileName() !== 'node:internal/promise_hooks');
  const end = calls.findIndex(
    (call) => call.isAsync() || call.getFileName() === 'node:internal/process/task_queues',
  );
  const synchronous = end < 0 ? calls : calls.slice(0, end);
  const key = synchronous.map((call) => `${call.getFileName()}:${call.getPosition()}`).join();
  const frames = distinctStacks.get(key) ?? synchronous.map(toFrame);
  distinctStacks.set(key, frames);
  resolvedSites.set(site, frames);
  return frames;
}

/**
 * @param {{ stack?: unknown }} site
 * @returns {NodeJS.CallSite[]}
 */
function callSitesOf(site) {
  const prepare = Error.prepareStackTrace;
  Reflect.set(Error, 'prepareStackTrace', (/** @type {Error} */ _, /** @type {unknown} */ calls) => calls);
  const { stack } = site;
  Reflect.set(Error, 'prepareStackTrace', prepare);
  return Array.isArray(stack) ? stack : [];
}

/**
 * Uses nothing outside itself, since the sampler sends its text to other threads.
 * @param {NodeJS.CallSite} call
 * @returns {Frame}
 */
function toFrame(call) {
  return {
    file: call.getFileName() ?? '',
    name: call.getFunctionName() ?? '',
    line: call.getLineNumber() ?? 0,
    column: call.getColumnNumber() ?? 0,
    start: { line: call.getEnclosingLineNumber() ?? 0, column: call.getEnclosingColumnNumber() ?? 0 },
  };
}

/**
 * The frames of a printed stack, which has been through the server's own source maps, without the message.
 * @param {{ stack?: unknown } | undefined} error
 */
function printedFrames(error) {
  const stack = error?.stack;
  return typeof stack === 'string' ? (stack.match(/^ +at .*$/gm) ?? []).join('\n') : '';
}

/** @param {string} file */
function toPath(file) {
  return file.startsWith('file:') ? require('node:url').fileURLToPath(file) : file;
}

module.exports = { captureSite, framesOf, printedFrames, toFrame, toPath };
