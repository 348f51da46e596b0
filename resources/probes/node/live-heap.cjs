const { getHeapCodeStatistics, setFlagsFromString } = require('node:v8');
const { runInNewContext } = require('node:vm');

// Only contexts made while the flag is on get `gc`, so the server's own globals stay as they were.
setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');
setFlagsFromString('--no-expose-gc');

function liveBytes() {
  collect();
  // The buffers that one collection frees leave the count only with the next.
  collect();
  const { heapUsed, external } = process.memoryUsage();
  // Compiled code grows for as long as the server warms up, and is nothing that it keeps.
  const code = getHeapCodeStatistics();
  return heapUsed + external - code.code_and_metadata_size - code.bytecode_and_metadata_size;
}

module.exports = { liveBytes };
