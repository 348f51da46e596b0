const { once } = require('node:events');
const { dirname } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { toFrame, toPath } = require('./call-sites.cjs');
const { whileWorking, withinWork } = require('./waiting.cjs');

/** @import { Debuggee, Frame } from './types.js' */
/** @typedef {Frame & { async?: boolean }} SampledFrame */

const SAMPLES = 12;
const SAMPLE_GAP_MS = 2;
const MAX_HELPERS = 6;
/** A function that does not return within this much work is taken to be stuck. */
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
    const frames = await currentStack(thread);
    if (!frames) return samples;
    samples.push(frames);
    await sleep(SAMPLE_GAP_MS);
  }
  // A loop of microtasks is caught between two of them, or at the entry of one, which says nothing of the line.
  const inCode = samples.filter((frames) => depthOf(frames) > 0);
  const last = inCode.at(-1) ?? (samples.some(isInMicrotaskQueue) ? await nextMicrotask(thread) : undefined);
  if (!last?.[0]) return samples;
  // By its return, an async function has lost sight of those that await it.
  const inside =
    inCode.every(isAtEntry) && (await nextStop(thread, last[0], ({ type }) => type !== 'return'));
  if (!inside) return [...(inCode.length > 0 ? samples : [last]), ...(await callersOfHelpers(thread, last))];
  const callers = await callersOfHelpers(thread, inside.length >= last.length ? inside : last);
  return callers.length > 0 ? callers : [inside];
}

/** @param {Debuggee} thread */
async function currentStack({ post }) {
  const params = { expression: CURRENT_STACK, returnByValue: true, silent: true };
  const frames = (await whileWorking(post('Runtime.evaluate', params)))?.result?.value;
  return Array.isArray(frames) ? withoutNoise(frames) : undefined;
}

/**
 * The functions that await the running one show which loop it is part of. With none running, they mislead.
 * @param {SampledFrame[]} frames
 */
function withoutNoise(frames) {
  const kept = frames.filter(({ file }) => dirname(toPath(file)) !== __dirname);
  return depthOf(kept) > 0 ? kept : kept.filter(({ async }) => !async);
}

/** @param {Frame} frame */
const isScript = ({ file }) => file !== '' && !file.startsWith('node:');

/** @param {SampledFrame[]} frames */
const depthOf = (frames) => frames.filter((frame) => isScript(frame) && !frame.async).length;

/** @param {SampledFrame[]} frames */
const isAtEntry = ([top, ...callers]) => top?.line === top?.start?.line && depthOf(callers) === 0;

/** @param {Frame[]} frames */
const isInMicrotaskQueue = (frames) => frames.at(-1)?.file === 'node:internal/process/task_queues';

/**
 * A helper that takes nearly all of a loop's time is in every sample. If it is seen to return, its callers
 * alone make a sample too.
 * @param {Debuggee} thread
 * @param {SampledFrame[]} sample
 */
async function callersOfHelpers(thread, sample) {
  const frames = sample.filter(isScript);
  const samples = [];
  for (const [depth, frame] of frames.slice(0, MAX_HELPERS).entries()) {
    const returning = await nextStop(thread, frame, ({ type }) => type === 'return');
    // A return at another depth is one of recursion, unless it is that of a resumed async function.
    if (!returning || (depthOf(returning) !== depthOf(frames.slice(depth)) && depthOf(returning) > 1)) break;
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
async function nextStop(thread, { file, start: { line, column } = { line: 1, column: 1 } }, choose) {
  const start = { scriptId: thread.scripts.idOf(file), lineNumber: line - 1, columnNumber: column - 1 };
  const places = await whileWorking(
    thread.post('Debugger.getPossibleBreakpoints', { start, restrictToFunction: true }),
  );
  const chosen = places?.locations?.filter(choose) ?? [];
  const paused = once(thread.events, 'Debugger.paused');
  const breakpoints = await whileWorking(
    Promise.all(chosen.map((location) => thread.post('Debugger.setBreakpoint', { location }))),
  );
  const frames = (await withinWork(RETURN_MS, paused)) && (await currentStack(thread));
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
    const paused = once(thread.events, 'Debugger.paused');
    thread.post(method);
    frames = (await whileWorking(paused)) && (await currentStack(thread));
    if (!frames || frames.some(isScript)) break;
  }
  if (frames) await resume(thread);
  return frames;
}

/** @param {Debuggee} thread */
function resume({ events, post }) {
  const resumed = once(events, 'Debugger.resumed');
  post('Debugger.resume');
  return whileWorking(resumed);
}

module.exports = { sampleThread };
