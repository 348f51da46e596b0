const { captureSite, printedFrames } = require('./call-sites.cjs');
const trace = require('./promise-trace.cjs');

/** @typedef {Omit<import('./types.js').ExitReport, 'sharedStdin'>} ExitReport */

/** An error that the server caught at the top this shortly before it exited is why it exited. */
const RECENT_ERROR_MS = 1_000;

/**
 * Reports why the process ends. Neither listener changes whether or how it does.
 * @param {(report: ExitReport) => void} write
 */
function reportExit(write) {
  let uncaught = { stack: '', at: 0 };
  process.on('uncaughtExceptionMonitor', (error) => {
    uncaught = { stack: printedFrames(error), at: Date.now() };
  });
  process.on('exit', function onExit() {
    const stack = printedFrames(captureSite(onExit));
    if (Date.now() - uncaught.at < RECENT_ERROR_MS) write({ cause: 'error', stack: uncaught.stack });
    else if (/\bprocess\.exit\b/.test(stack)) write({ cause: 'exit-call', stack });
    else write(emptyLoopReport());
  });
}

/** @returns {ExitReport} */
function emptyLoopReport() {
  const snapshot = trace.snapshot();
  // A server whose input has ended was asked to go, and should not be kept waiting.
  if (!snapshot?.promises.length || process.stdin.readableEnded) return { cause: 'empty-loop' };
  const { Session } = require('node:inspector');
  const { watchScripts } = require('./scripts.cjs');
  const session = new Session();
  session.connect();
  const scripts = watchScripts(session);
  session.post('Debugger.enable');
  session.disconnect();
  return { cause: 'empty-loop', trace: snapshot, sourceMaps: scripts.sourceMapsFor(snapshot.stacks) };
}

module.exports = { reportExit };
