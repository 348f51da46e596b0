const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const { toFrame } = require('./call-sites.cjs');
const { whileWorking, within } = require('./waiting.cjs');

/** @import { Debuggee, Frame } from './types.js' */

const SAMPLES = 12;
const SAMPLE_GAP_MS = 2;
const MAX_HELPERS = 6;
/** A function that does not return within this time is taken to be stuck. */
const RETURN_MS = 150;

// V8 interrupts a running thread to evaluate this, on top of whatever it was doing. Debugger.pause would
// give the same stack, but can abort the process when it lands on the entry of a function.
const CURRENT_STACK = `(() => {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.stackTraceLimit = 200;
  Error.prepareStackTrace = (_, calls) => calls.filter((call) => !call.isAsync()).map(${toFrame});
  const { stack } = new Error();
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return stack.slice(2);
})()`;

/**
 * The stacks that a thread is seen with over a moment, innermost frame first. Those of an idle thread are empty.
 * @param {Debuggee} thread
 * @returns {Promise<Frame[][]>}
 */
async function sampleThread(thread) {
  /** @type {Frame[][]} */
  const samples = [];
  while (samples.length < SAMPLES) {
    const params = { expression: CURRENT_STACK, returnByValue: true, silent: true };
    const frames = (await whileWorking(thread.post('Runtime.evaluate', params)))?.result?.value;
    if (!Array.isArray(frames)) return samples;
    samples.push(frames);
    await sleep(SAMPLE_GAP_MS);
  }
  const inCode = samples.findLast((frames) => frames.some(isScript));
  if (inCode) return [...samples, ...(await callersOfHelpers(thread, inCode))];
  return samples.every(isBetweenMicrotasks) ? nextMicrotask(thread) : samples;
}

/** @param {Frame} frame */
const isScript = ({ file }) => file !== '' && !file.startsWith('node:');

/** @param {Frame[]} frames */
const isBetweenMicrotasks = (frames) => frames.at(-1)?.file === 'node:internal/process/task_queues';

/**
 * A helper that takes nearly all of a loop's time is in every sample. If it is seen to return, its callers
 * alone make a sample too.
 * @param {Debuggee} thread
 * @param {Frame[]} sample
 */
async function callersOfHelpers(thread, sample) {
  const frames = sample.filter(({ file }) => file);
  const samples = [];
  for (const [depth, frame] of frames.slice(0, MAX_HELPERS).entries()) {
    // A return at another depth is one of recursion, or of a call from somewhere else.
    if ((await nextReturn(thread, frame))?.length !== frames.length - depth) break;
    samples.push(frames.slice(depth + 1));
  }
  return samples;
}

/**
 * The stack as the function of a frame next returns, if it does so soon.
 * @param {Debuggee} thread
 * @param {Frame} frame
 */
async function nextReturn(thread, { file, line, column }) {
  const start = { scriptId: thread.scripts.idOf(file), lineNumber: line - 1, columnNumber: column - 1 };
  const places = await whileWorking(
    thread.post('Debugger.getPossibleBreakpoints', { start, restrictToFunction: true }),
  );
  const returns = places?.locations?.filter(({ type }) => type === 'return') ?? [];
  const paused = nextPause(thread);
  const breakpoints = await whileWorking(
    Promise.all(returns.map((location) => thread.post('Debugger.setBreakpoint', { location }))),
  );
  const frames = await within(RETURN_MS, paused);
  for (const { breakpointId } of breakpoints ?? [])
    thread.post('Debugger.removeBreakpoint', { breakpointId });
  if (frames) await resume(thread);
  return frames;
}

/**
 * An interrupt finds a loop of microtasks between two of them. A step from there enters the next.
 * @param {Debuggee} thread
 */
async function nextMicrotask(thread) {
  let frames;
  for (const method of ['Debugger.pause', 'Debugger.stepInto']) {
    const paused = nextPause(thread);
    thread.post(method);
    frames = await whileWorking(paused);
    if (!frames || frames.some(isScript)) break;
  }
  return frames ? [frames] : [];
}

/**
 * @param {Debuggee} thread
 * @returns {Promise<Frame[]>}
 */
async function nextPause({ events, scripts }) {
  const [{ params }] = await once(events, 'Debugger.paused');
  /** @type {import('node:inspector').Debugger.CallFrame[]} */
  const callFrames = params.callFrames;
  return callFrames.map(({ functionName, location, functionLocation = location }) => ({
    file: scripts.fileOf(location.scriptId),
    name: functionName,
    ...positionOf(location),
    start: positionOf(functionLocation),
  }));
}

/** @param {Debuggee} thread */
function resume({ events, post }) {
  const resumed = once(events, 'Debugger.resumed');
  post('Debugger.resume');
  return whileWorking(resumed);
}

/** @param {import('node:inspector').Debugger.Location} location */
const positionOf = ({ lineNumber, columnNumber = 0 }) => ({ line: lineNumber + 1, column: columnNumber + 1 });

module.exports = { sampleThread };
