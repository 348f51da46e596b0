const { toPath } = require('./call-sites.cjs');

/** @import { Frame } from './types.js' */

/**
 * Collects what a debugger is told about a thread's scripts. Only the debugger sees the source map of code
 * that tsx or ts-node compiled in memory.
 * @param {import('node:events').EventEmitter} debuggee
 */
function watchScripts(debuggee) {
  /** @type {Map<string, string>} */
  const files = new Map();
  /** @type {Map<string, string>} */
  const inlineMaps = new Map();
  debuggee.on('Debugger.scriptParsed', ({ params: { scriptId, url, sourceMapURL } }) => {
    files.set(scriptId, toPath(url));
    if (sourceMapURL?.startsWith('data:')) inlineMaps.set(toPath(url), sourceMapURL);
  });
  return {
    /** @param {string} file */
    idOf: (file) => [...files].findLast(([, known]) => known === toPath(file))?.[0],
    /** @param {Frame[][]} stacks */
    sourceMapsFor(stacks) {
      const wanted = new Set(stacks.flat().map(({ file }) => toPath(file)));
      return Object.fromEntries([...inlineMaps].filter(([file]) => wanted.has(file)));
    },
  };
}

module.exports = { watchScripts };
