const { fileURLToPath } = require('node:url');

/** @import { Frame } from './types.js' */

/** @param {string} file */
const toPath = (file) => (file.startsWith('file:') ? fileURLToPath(file) : file);

/**
 * Collects what a debugger is told about a thread's scripts. Only the debugger sees the source map of code
 * that tsx or ts-node compiled in memory.
 * @param {import('node:events').EventEmitter} debuggee
 */
function watchScripts(debuggee) {
  /** @type {Map<string, string>} */
  const urls = new Map();
  /** @type {Map<string, string>} */
  const inlineMaps = new Map();
  debuggee.on('Debugger.scriptParsed', ({ params: { scriptId, url, sourceMapURL } }) => {
    urls.set(scriptId, url);
    if (sourceMapURL?.startsWith('data:')) inlineMaps.set(toPath(url), sourceMapURL);
  });
  return {
    /** @param {string} scriptId */
    urlOf: (scriptId) => urls.get(scriptId) ?? '',
    /** @param {Frame[][]} stacks */
    sourceMapsFor(stacks) {
      const files = new Set(stacks.flat().map(({ file }) => toPath(file)));
      return Object.fromEntries([...inlineMaps].filter(([file]) => files.has(file)));
    },
  };
}

module.exports = { watchScripts };
