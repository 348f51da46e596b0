const HEADER_BYTES = 8;
const TEXT_BYTES = 16_384;
const LENGTH = 0;
const SERIAL = 1;

/**
 * Memory in which the main thread notes a synchronous call, for the watcher to read while the call blocks.
 * @param {SharedArrayBuffer} buffer
 */
function createSharedState(buffer = new SharedArrayBuffer(HEADER_BYTES + TEXT_BYTES)) {
  const header = new Int32Array(buffer, 0, 2);
  const text = Buffer.from(buffer, HEADER_BYTES);
  return {
    buffer,
    inCall: () => Atomics.load(header, LENGTH) > 0,
    /** @param {import('./types.js').SyncCall} call */
    enterCall(call) {
      Atomics.add(header, SERIAL, 1);
      Atomics.store(header, LENGTH, text.write(JSON.stringify(call)));
    },
    leaveCall() {
      Atomics.store(header, LENGTH, 0);
    },
    /** @returns {{ serial: number, call: import('./types.js').SyncCall } | undefined} */
    currentCall() {
      const serial = Atomics.load(header, SERIAL);
      try {
        return { serial, call: JSON.parse(text.toString('utf8', 0, Atomics.load(header, LENGTH))) };
      } catch {
        // There is no call, or the next one is being written over it.
        return undefined;
      }
    },
  };
}

module.exports = { createSharedState };
