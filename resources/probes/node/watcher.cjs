// A thread of its own, so that it can answer the workbench while the server's main thread is stuck.
const { parentPort, workerData } = require('node:worker_threads');
const { probeFiles } = require('./files.cjs');
const { createSharedState } = require('./shared-state.cjs');

/** @import { Observation, StallReport } from './types.js' */

const POLL_MS = 15;
const RESPONSE_MS = 100;

const files = probeFiles(workerData.directory);
const state = createSharedState(workerData.buffer);

setInterval(() => {
  if (files.take('arm')) arm();
  if (files.take('weigh')) parentPort?.postMessage('weigh');
  if (files.take('capture')) capture().then((report) => files.write('stall', report));
}, POLL_MS);

function arm() {
  parentPort?.postMessage('arm');
  // A wrapper that started the real server with spawnSync will never answer.
  if (state.currentCall()?.call.kind === 'child-process') files.write('armed', false);
}

/**
 * @param {string} event
 * @returns {Promise<Observation>}
 */
function fromMainThread(event) {
  return new Promise((resolve) => {
    parentPort?.on('message', function listener(message) {
      if (message.event !== event) return;
      parentPort?.off('message', listener);
      resolve(message.observation);
    });
  });
}

/** @returns {Promise<StallReport>} */
async function capture() {
  const { inspectThreads } = require('./threads.cjs');
  const { whileWorking, within } = require('./waiting.cjs');
  let responsive = false;
  const response = fromMainThread('responsive').then(() => {
    responsive = true;
    return true;
  });
  const observed = fromMainThread('observed');
  const callBefore = state.currentCall();
  parentPort?.postMessage('observe');
  // A full trace slows the server, which may still be on its way to where it hangs.
  await (workerData.traceEverything ? whileWorking(response) : within(RESPONSE_MS, response));

  const callAfter = state.currentCall();
  // One child after another holds the loop as surely as one that never ends. Quick file calls are a spin.
  const child = [callAfter, callBefore].find((entry) => entry?.call.kind === 'child-process');
  const syncCall = (child ?? (callBefore?.serial === callAfter?.serial ? callAfter : undefined))?.call;
  if (syncCall && !responsive) return { responsive, busy: false, syncCall, threads: [], sourceMaps: {} };

  let observation = responsive ? await whileWorking(observed) : undefined;
  const { threads, sourceMapsFor } = await inspectThreads({
    sampleMain: observation?.busy ?? true,
    watcherFile: __filename,
  });
  if (responsive) observation ??= await whileWorking(observed);
  const { busy = false, trace } = observation ?? {};
  const stacks = [...threads.flatMap(({ samples }) => samples), ...(trace?.stacks ?? [])];
  return { responsive, busy, syncCall, threads, trace, sourceMaps: sourceMapsFor(stacks) };
}
