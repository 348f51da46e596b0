const { once } = require('node:events');
const { dirname } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { toFrame, toPath } = require('./call-sites.cjs');
const { whileWorking, within } = require('./waiting.cjs');

/** @import { Debuggee, Frame } from './types.js' */
/** @typedef {Frame & { async?: boolean }} SampledFrame */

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
  Error.prepareStackTrace = (_, calls) => calls.map((call) => ({ ...(${toFrame})(call), async: call.isAsync() }));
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
  /** @type {SampledFrame[][]} */
  const samples = [];
  while (samples.length < SAMPLES) {
    const params = { expression: CURRENT_STACK, returnByValue: true, silent: true };
    const frames = (await whileWorking(thread.post('Runtime.evaluate', params)))?.result?.value;
    if (!Array.isArray(frames)) return samples;
    samples.push(withoutNoise(frames));
    await sleep(SAMPLE_GAP_MS);
  }
  const inCode = samples.filter((frames) => frames.some(isScript));
  const last = inCode.at(-1);
  if (!last) return samples.every(isBetweenMicrotasks) ? nextMicrotask(thread) : samples;
  // An async function that only ever resumes is caught at its entry, which says nothing of the line.
  const stop = inCode.every(isAtEntry) && last[0] && (await nextStop(thread, last[0], () => true));
  if (stop) return [stop];
  return [...samples, ...(await callersOfHelpers(thread, last))];
}

/**
 * The functions that await the running one show which loop it is part of. With none running, they mislead.
 * @param {SampledFrame[]} frames
 */
function withoutNoise(frames) {
  const kept = frames.filter(({ file }) => dirname(toPath(file)) !== __dirname);
  return kept.some((frame) => isScript(frame) && !frame.async) ? kept : kept.filter(({ async }) => !async);
}

/** @param {Frame} frame */
const isScript = ({ file }) => file !== '' && !file.startsWith('node:');

/** @param {SampledFrame[]} frames */
const isAtEntry = ([top, ...callers]) =>
  top?.line === top?.start?.line && !callers.some((frame) => isScript(frame) && !frame.async);

/** @param {Frame[]} frames */
const isBetweenMicrotasks = (frames) => frames.at(-1)?.file === 'node:internal/process/task_queues';

/**
 * A helper that takes nearly all of a loop's time is in every sample. If it is seen to return, its callers
 * alone make a sample too.
 * @param {Debuggee} thread
 * @param {SampledFrame[]} sample
 */
async function callersOfHelpers(thread, sample) {
  const frames = sample.filter(({ file }) => file);
  const running = frames.filter(({ async }) => !async);
  const samples = [];
  for (const [depth, frame] of running.slice(0, MAX_HELPERS).entries()) {
    // A return at another depth is one of recursion, or of a call from somewhere else.
    const returning = await nextStop(thread, frame, ({ type }) => type === 'return');
    if (returning?.length !== running.length - depth) break;
    samples.push(frames.slice(depth + 1));
  }
  return samples;
}

/**
 * The stack as the function of a frame next reaches one of the chosen places, if it does so soon.
 * @param {Debuggee} thread
 * @param {Frame} frame
 * @param {(place: import('node:inspector').Debugger.BreakLocation) => boolean} choose
 */
async function nextStop(thread, { file, line, column }, choose) {
  const start = { scriptId: thread.scripts.idOf(file), lineNumber: line - 1, columnNumber: column - 1 };
  const places = await whileWorking(
    thread.post('Debugger.getPossibleBreakpoints', { start, restrictToFunction: true }),
  );
  const chosen = places?.locations?.filter(choose) ?? [];
  const paused = nextPause(thread);
  const breakpoints = await whileWorking(
    Promise.all(chosen.map((location) => thread.post('Debugger.setBreakpoint', { location }))),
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
