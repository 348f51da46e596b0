const { basename } = require('node:path');
const { captureSite, printedFrames } = require('./call-sites.cjs');

/** @import { SyncCall } from './types.js' */
/** @typedef {ReturnType<typeof import('./shared-state.cjs').createSharedState>} SharedState */

const CHILD_CALLS = ['execSync', 'execFileSync', 'spawnSync'];
const FILE_CALLS = ['openSync', 'readSync', 'readFileSync', 'writeSync', 'writeFileSync', 'appendFileSync'];

/** A printed stack costs about as much as this many traced promises. */
const FILE_CALL_COST = 10;

/**
 * The debugger cannot pause a thread that waits inside the system, so such calls leave their stack beforehand.
 * @param {SharedState} state
 * @param {(cost: number) => boolean} spend Whether tracing is on, and can afford this much.
 */
function recordSyncCalls(state, spend) {
  for (const name of CHILD_CALLS) wrap(require('node:child_process'), name, state, describeChild);
  for (const name of FILE_CALLS) {
    wrap(require('node:fs'), name, state, () => (spend(FILE_CALL_COST) ? { kind: 'io', name } : undefined));
  }
  require('node:module').syncBuiltinESMExports();
}

/**
 * @param {Record<string, any>} owner
 * @param {string} name
 * @param {SharedState} state
 * @param {(args: any[]) => Omit<SyncCall, 'stack'> | undefined} describe
 */
function wrap(owner, name, state, describe) {
  /** @type {(original: Function, self: unknown, args: unknown[]) => unknown} */
  function apply(original, self, args) {
    const call = state.inCall() ? undefined : describe(args);
    if (!call) return Reflect.apply(original, self, args);
    state.enterCall({ ...call, stack: printedFrames(captureSite(apply)) });
    try {
      return Reflect.apply(original, self, args);
    } finally {
      state.leaveCall();
    }
  }
  owner[name] = new Proxy(owner[name], { apply });
}

/**
 * Names a child by its program and subcommand alone, since other arguments may be secret.
 * @param {any[]} args
 * @returns {Omit<SyncCall, 'stack'>}
 */
function describeChild([command, ...rest]) {
  const words = Array.isArray(rest[0])
    ? [command, rest[0][0]]
    : String(command).match(/"[^"]*"|'[^']*'|\S+/g);
  const [program = '', subcommand = ''] = (words ?? [])
    .map((word) => String(word ?? '').replace(/^["']|["']$/g, ''))
    .filter((word) => !/^\w+=/.test(word));
  const stdio = rest.find((argument) => argument?.stdio)?.stdio;
  return {
    kind: 'child-process',
    name: `${basename(program)} ${/^[a-z][a-z-]{0,15}$/.test(subcommand) ? subcommand : ''}`.trim(),
    sharesStdin: ['inherit', 0].includes(Array.isArray(stdio) ? stdio[0] : stdio),
  };
}

module.exports = { recordSyncCalls };
