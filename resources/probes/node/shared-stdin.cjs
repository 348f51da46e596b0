const { ChildProcess } = require('node:child_process');
const { captureSite, printedFrames } = require('./call-sites.cjs');

let shared = false;
/** @type {((stack: string) => void) | undefined} */
let onShared;

/**
 * Notes a child's `stdio` option, and tells whether it hands on this process's stdin.
 * @param {any} stdio
 */
function noteStdio(stdio) {
  const input = Array.isArray(stdio) ? stdio[0] : stdio;
  const shares = input === 'inherit' || (input?.fd ?? input) === 0;
  shared ||= shares;
  if (shares) onShared?.(printedFrames(captureSite(noteStdio)));
  return shares;
}

/**
 * Every asynchronous way to start a child ends in this method.
 * @param {(stack: string) => void} report Gets each place that hands stdin on.
 */
function watchChildren(report) {
  onShared = report;
  /** @type {any} */
  const { prototype } = ChildProcess;
  prototype.spawn = new Proxy(prototype.spawn, {
    apply(spawn, child, args) {
      noteStdio(args[0]?.stdio);
      const result = Reflect.apply(spawn, child, args);
      child.stdin?.on('pipe', (/** @type {unknown} */ source) => noteStdio(source));
      return result;
    },
  });
}

module.exports = { hasSharedStdin: () => shared, noteStdio, watchChildren };
