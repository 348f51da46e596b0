const { basename } = require('node:path');
const { captureSite, printedFrames } = require('./call-sites.cjs');
const { noteStdio } = require('./shared-stdin.cjs');

/** @import { SyncCall } from './types.js' */
/** @typedef {ReturnType<typeof import('./shared-state.cjs').createSharedState>} SharedState */

const CHILD_CALLS = ['execSync', 'execFileSync', 'spawnSync'];
const FILE_CALLS = ['openSync', 'readSync', 'readFileSync', 'writeSync', 'writeFileSync', 'appendFileSync'];
const COMPUTATIONS = {
  'node:crypto': /^(pbkdf2|scrypt|argon2|generateKeyPair|generatePrime|checkPrime)Sync$/,
  'node:zlib': /Sync$/,
};

/** A printed stack costs about as much as this many traced promises. */
const CALL_COST = 10;

/**
 * The debugger cannot pause a thread that is inside native code, so such calls leave their stack beforehand.
 * @param {SharedState} state
 * @param {(cost: number) => boolean} spend Whether tracing is on, and can afford this much.
 */
function recordSyncCalls(state, spend) {
  for (const name of CHILD_CALLS) wrap(require('node:child_process'), name, state, describeChild);
  /** @type {(module: string, name: string, kind: SyncCall['kind']) => void} */
  const wrapWhileTracing = (module, name, kind) =>
    wrap(require(module), name, state, () => (spend(CALL_COST) ? { kind, name } : undefined));
  for (const name of FILE_CALLS) wrapWhileTracing('node:fs', name, 'io');
  for (const [module, pattern] of Object.entries(COMPUTATIONS)) {
    const names = Object.keys(require(module)).filter((name) => pattern.test(name));
    for (const name of names) wrapWhileTracing(module, name, 'computation');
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
    sharesStdin: noteStdio(stdio),
  };
}

module.exports = { recordSyncCalls };
