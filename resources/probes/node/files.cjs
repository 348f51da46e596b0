// Taken now, before the probe or the server wraps them.
const { existsSync, renameSync, unlinkSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

/**
 * The files through which this process and the workbench talk.
 * @param {string} directory
 */
function probeFiles(directory) {
  /** @param {string} name */
  const pathOf = (name) => join(directory, `node-${process.pid}.${name}`);
  return {
    /**
     * The file appears whole or not at all.
     * @param {string} name
     * @param {unknown} content
     */
    write(name, content) {
      try {
        writeFileSync(pathOf(`${name}.part`), JSON.stringify(content));
        renameSync(pathOf(`${name}.part`), pathOf(name));
      } catch {
        // The folder goes when the run ends, and the server must not fail for it.
      }
    },
    /**
     * Removes a file, and tells whether it was there.
     * @param {string} name
     */
    take(name) {
      if (!existsSync(pathOf(name))) return false;
      unlinkSync(pathOf(name));
      return true;
    },
  };
}

module.exports = { probeFiles };
