const { EventEmitter, once } = require('node:events');
const { Session } = require('node:inspector');
const { setTimeout: sleep } = require('node:timers/promises');
const { threadId } = require('node:worker_threads');
const { watchScripts } = require('./scripts.cjs');
const { whileWorking, within } = require('./waiting.cjs');

/** @import { Frame, Thread } from './types.js' */
/** @typedef {{ events: EventEmitter, post(method: string, params?: object): Promise<unknown> }} Debuggee */

const SAMPLES = 6;
const SAMPLE_GAP_MS = 4;
const MAX_STEPS_OUT = 12;
const STEP_OUT_MS = 80;
const MAX_FRAMES = 200;
const MAX_WORKERS = 16;
/** A thread that runs no code for this long after a request to pause is idle. */
const IDLE_MS = 150;

/**
 * Samples the server's threads through the in-process debugger, which opens no port.
 * @param {{ sampleMain: boolean }} options
 */
async function inspectThreads({ sampleMain }) {
  const session = new Session();
  session.connectToMainThread();
  /** @type {Debuggee} */
  const main = {
    events: session,
    post: (method, params) => new Promise((resolve) => session.post(method, params, () => resolve(true))),
  };
  const scripts = watchScripts(session);
  /** @type {Promise<Thread>[]} */
  const threads = [];
  const allScripts = [scripts];
  session.on('NodeWorker.attachedToWorker', ({ params: { sessionId, workerInfo } }) => {
    if (Number(workerInfo.workerId) === threadId || threads.length >= MAX_WORKERS) return;
    const worker = workerDebuggee(session, sessionId);
    const workerScripts = watchScripts(worker.events);
    allScripts.push(workerScripts);
    const name = `worker ${workerInfo.workerId}`;
    threads.push(
      whileWorking(worker.post('Debugger.enable'))
        .then(() => sample(worker, workerScripts.urlOf, (pause) => within(IDLE_MS, pause)))
        .then((samples) => ({ name, main: false, samples })),
    );
  });

  main.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
  const reachable = await whileWorking(main.post('Debugger.enable'));
  // The workers go first: their messages pass through the main thread, which must not be paused then.
  const sampled = await Promise.all(threads);
  if (reachable && sampleMain) {
    sampled.unshift({ name: 'main', main: true, samples: await sample(main, scripts.urlOf, whileWorking) });
  }
  session.disconnect();
  return {
    threads: sampled,
    /** @type {typeof scripts.sourceMapsFor} */
    sourceMapsFor: (stacks) => Object.assign({}, ...allScripts.map((each) => each.sourceMapsFor(stacks))),
  };
}

/**
 * @param {Session} session
 * @param {string} sessionId
 * @returns {Debuggee}
 */
function workerDebuggee(session, sessionId) {
  const events = new EventEmitter();
  let lastId = 0;
  session.on('NodeWorker.receivedMessageFromWorker', ({ params }) => {
    if (params.sessionId !== sessionId) return;
    const message = JSON.parse(params.message);
    events.emit(message.method ?? `reply ${message.id}`, message);
  });
  return {
    events,
    post(method, params) {
      const message = JSON.stringify({ id: ++lastId, method, params });
      session.post('NodeWorker.sendMessageToWorker', { sessionId, message });
      return once(events, `reply ${lastId}`);
    },
  };
}

/**
 * Pauses a thread several times, then steps out for as long as functions return. A helper that takes nearly
 * all of a loop's time is in every sample, and only stepping shows that the loop is further out.
 * @param {Debuggee} debuggee
 * @param {(scriptId: string) => string} urlOf
 * @param {(pause: Promise<Frame[]>) => Promise<Frame[] | undefined>} awaitPause
 */
async function sample({ events, post }, urlOf, awaitPause) {
  /** @param {string} method */
  const pauseAfter = async (method) => {
    const paused = once(events, 'Debugger.paused');
    post(method);
    const [{ params }] = await paused;
    /** @type {import('node:inspector').Debugger.CallFrame[]} */
    const callFrames = params.callFrames.slice(0, MAX_FRAMES);
    return callFrames.map(({ functionName, location, functionLocation = location }) => ({
      file: urlOf(location.scriptId),
      name: functionName,
      ...positionOf(location),
      start: positionOf(functionLocation),
    }));
  };

  /** @type {Frame[][]} */
  const samples = [];
  let frames = await awaitPause(pauseAfter('Debugger.pause'));
  while (frames && samples.push(frames) < SAMPLES) {
    await post('Debugger.resume');
    await sleep(SAMPLE_GAP_MS);
    frames = await awaitPause(pauseAfter('Debugger.pause'));
  }
  for (let step = 0; frames && frames.length > 1 && step < MAX_STEPS_OUT; step++) {
    frames = await within(STEP_OUT_MS, pauseAfter('Debugger.stepOut'));
    if (frames) samples.push(frames);
  }
  post('Debugger.disable');
  return samples;
}

/** @param {import('node:inspector').Debugger.Location} location */
const positionOf = ({ lineNumber, columnNumber = 0 }) => ({ line: lineNumber + 1, column: columnNumber + 1 });

module.exports = { inspectThreads };
