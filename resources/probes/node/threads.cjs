const { EventEmitter, once } = require('node:events');
const { Session } = require('node:inspector');
const { toPath } = require('./call-sites.cjs');
const { sampleThread } = require('./sampler.cjs');
const { watchScripts } = require('./scripts.cjs');
const { whileWorking } = require('./waiting.cjs');

/** @import { Debuggee, Frame, Thread } from './types.js' */

const MAX_WORKERS = 8;

/**
 * Samples the server's threads through the in-process debugger, which opens no port.
 * @param {{ sampleMain: boolean, watcherFile: string }} options
 */
async function inspectThreads({ sampleMain, watcherFile }) {
  const session = new Session();
  session.connectToMainThread();
  const main = mainDebuggee(session);
  /** @type {Debuggee[]} */
  const workers = [];
  session.on('NodeWorker.attachedToWorker', ({ params: { sessionId, workerInfo } }) => {
    if (toPath(workerInfo.url) === watcherFile || workers.length >= MAX_WORKERS) return;
    workers.push(workerDebuggee(session, sessionId));
  });

  main.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
  const reachable = await whileWorking(main.post('Debugger.enable'));
  /** @type {Thread[]} */
  const threads = await Promise.all(
    workers.map(async (worker, index) => {
      const samples = (await whileWorking(worker.post('Debugger.enable'))) ? await sampleThread(worker) : [];
      return { name: `worker thread ${index + 1}`, main: false, samples };
    }),
  );
  if (reachable && sampleMain)
    threads.unshift({ name: 'main', main: true, samples: await sampleThread(main) });
  session.disconnect();
  return {
    threads,
    /** @type {(stacks: Frame[][]) => Record<string, string>} */
    sourceMapsFor: (stacks) =>
      Object.assign({}, ...[main, ...workers].map(({ scripts }) => scripts.sourceMapsFor(stacks))),
  };
}

/**
 * @param {Session} session
 * @returns {Debuggee}
 */
function mainDebuggee(session) {
  return {
    events: session,
    scripts: watchScripts(session),
    post: (method, params) =>
      new Promise((resolve) => session.post(method, params, (_, result) => resolve(result ?? {}))),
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
    scripts: watchScripts(events),
    async post(method, params) {
      const message = JSON.stringify({ id: ++lastId, method, params });
      session.post('NodeWorker.sendMessageToWorker', { sessionId, message });
      const [reply] = await once(events, `reply ${lastId}`);
      return reply.result ?? {};
    },
  };
}

module.exports = { inspectThreads };
