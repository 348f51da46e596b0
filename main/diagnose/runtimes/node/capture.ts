import { z } from 'zod';
import type { Stack, Wait } from '../../../../shared/stacks.ts';
import { waitForFile } from '../probe-files.ts';
import type { Capture, ProbeContext } from '../runtime.ts';
import { awaitingStacks, type Found } from './awaiting-stacks.ts';
import { Locator, type Place } from './locator.ts';
import { isProbe, ownPackages } from './ownership.ts';
import { lastPrintedStack, parseStack } from './printed-stack.ts';
import { ask, liveProcesses, type ProbedProcess, probedProcesses } from './processes.ts';
import {
  type ExitReport,
  exitReportSchema,
  type Frame,
  processReportSchema,
  type StallReport,
  stallReportSchema,
  type Trace,
} from './reports.ts';
import { toPath } from './source-maps.ts';
import { syncCallStack, type ThreadStack, threadStack } from './thread-stacks.ts';

/** The probe answers in a fraction of this, unless the machine is overloaded. */
const CAPTURE_TIMEOUT_MS = 8_000;

const childStartSchema = z.object({ stack: z.string(), at: z.number() });

export async function captureStall({ directory }: ProbeContext): Promise<Capture> {
  const captures = (await liveProcesses(directory)).map(async (probed) => {
    const report = parse(stallReportSchema, await ask(probed, 'capture', 'stall', CAPTURE_TIMEOUT_MS));
    if (!report) return { stacks: [] };
    const locator = await locatorFor(probed, handlerStacks(report), report.sourceMaps);
    const child = parse(childStartSchema, await waitForFile(probed.file('child'), 0));
    return {
      ...toCapture(probed, locator, explainStall(report, probed, locator)),
      blind: !report.responsive || (report.trace?.hasGap ?? true),
      childStarts: child && childStarts(child, probed, locator),
    };
  });
  return merge(await Promise.all(captures));
}

export async function captureExit({ directory, stderr }: ProbeContext): Promise<Capture> {
  const captures = (await probedProcesses(directory)).map(async (probed) => {
    const report = parse(exitReportSchema, await waitForFile(probed.file('exit'), 0));
    if (!report || onlyPassesOnExit(report, probed)) return { stacks: [] };
    const stacks = [parseStack(report.stack ?? ''), ...tracedStacks(report.trace)];
    const locator = await locatorFor(probed, stacks, report.sourceMaps);
    return toCapture(probed, locator, explainExit(report, stderr(), locator));
  });
  return merge(await Promise.all(captures));
}

function childStarts(
  { stack, at }: z.infer<typeof childStartSchema>,
  probed: ProbedProcess,
  locator: Locator,
): Capture['childStarts'] {
  const places = parseStack(stack).map((frame) => locator.locate(frame));
  const found: Found = {
    stacks: [{ name: 'Start of the child', activity: 'idle', places }],
    incomplete: false,
  };
  return toCapture(probed, locator, found).stacks.map((start) => ({ stack: start, at }));
}

/** A launcher ends because its child did. An error before any call may still be a server's, in a set-up step. */
function onlyPassesOnExit({ cause, sharedStdin }: ExitReport, { serves, armed }: ProbedProcess): boolean {
  return !serves && sharedStdin && (cause !== 'error' || armed);
}

function handlerStacks({ syncCall, threads, trace }: StallReport): Frame[][] {
  const sampled = threads.filter(({ main }) => main).flatMap(({ samples }) => samples);
  return [parseStack(syncCall?.stack ?? ''), ...sampled, ...tracedStacks(trace)];
}

/** Where the requests' promises were made, or at start-up all of them. */
function tracedStacks(trace: Trace | undefined): Frame[][] {
  const { promises = [], stacks = [], armedAfter } = trace ?? {};
  return promises
    .filter(({ request }) => armedAfter === undefined || request !== undefined)
    .map(({ stack }) => stacks[stack] ?? []);
}

function explainStall(report: StallReport, { serves }: ProbedProcess, locator: Locator): Found {
  const threads = report.threads.flatMap((thread) => threadStack(thread, locator) ?? []);
  if (report.syncCall) {
    const stack = syncCallStack(report.syncCall, locator);
    // A process that has read no request and has handed its stdin to a child is that child's launcher.
    threads.unshift(!serves && report.syncCall.sharesStdin ? { ...stack, activity: 'idle' } : stack);
  }
  if (!threads.some(({ on_event_loop }) => on_event_loop)) {
    // A main thread that neither answers nor can be sampled is inside native code.
    const activity = report.responsive ? 'idle' : 'blocked';
    threads.push({ name: 'main', activity, on_event_loop: true, places: [] });
  }
  // Behind a stuck loop every call waits, wherever it happens to be.
  if (!report.responsive) return { stacks: threads, incomplete: !threads.some(hasFrames) };
  if (!report.trace) return { stacks: threads, incomplete: true };
  const { stacks, incomplete } = awaitingStacks(report.trace, { locator, busy: report.busy, threads });
  return { stacks: [...stacks, ...threads], incomplete };
}

function hasFrames({ places }: ThreadStack): boolean {
  return places.length > 0;
}

function explainExit({ cause, stack = '', trace }: ExitReport, stderr: string, locator: Locator): Found {
  if (cause === 'empty-loop') {
    return trace
      ? awaitingStacks(trace, { locator, busy: false, threads: [] })
      : { stacks: [], incomplete: true };
  }
  const locate = (text: string): Place[] => parseStack(text).map((frame) => locator.locate(frame));
  // In `catch (error) { console.error(error); process.exit(1); }` the error says more than the exit.
  const logged = cause === 'exit-call' ? locate(lastPrintedStack(stderr)) : [];
  const places = logged.some(({ own }) => own) ? logged : locate(stack);
  return { stacks: [{ name: 'main', activity: 'crashed', places }], incomplete: false };
}

async function locatorFor(
  { file }: ProbedProcess,
  handlers: Frame[][],
  sourceMaps: Record<string, string> = {},
): Promise<Locator> {
  const report = parse(processReportSchema, await waitForFile(file('process'), 0));
  const files = [...new Set(handlers)].map((frames) => frames.map((frame) => toPath(frame.file)));
  return new Locator(ownPackages(report?.entry ?? '', files), sourceMaps);
}

function toCapture({ pid }: ProbedProcess, locator: Locator, { stacks, incomplete }: Found): Capture {
  const inProcess = (wait: Wait): Wait => (wait.id ? { ...wait, id: `${pid}:${wait.id}` } : wait);
  const complete = ({ places, waits_for, holds = [], ...stack }: ThreadStack): Stack => ({
    pid,
    runtime: 'node',
    on_event_loop: false,
    request_ids: [],
    in_cycle: false,
    count: 1,
    ...stack,
    waits_for: waits_for && inProcess(waits_for),
    holds: holds.map(inProcess),
    frames: places
      .filter(({ file }) => file && !isProbe(file))
      .map((place) => ({ file: place.file, line: place.line, function: place.function, own: place.own }))
      // Recursion, and a callback on the line that passes it, would say the same thing again.
      .filter(
        (frame, index, all) => frame.line !== all[index - 1]?.line || frame.file !== all[index - 1]?.file,
      ),
  });
  return { stacks: stacks.map(complete), sources: locator.sourcesNotOnDisk(), incomplete };
}

function merge(captures: Capture[]): Capture {
  return {
    stacks: captures.flatMap(({ stacks }) => stacks),
    sources: Object.assign({}, ...captures.map(({ sources }) => sources)),
    blind: captures.some(({ blind }) => blind),
    childStarts: captures.flatMap((capture) => capture.childStarts ?? []),
    incomplete: captures.some(({ incomplete }) => incomplete),
  };
}

function parse<Report>(schema: z.ZodType<Report>, text: string | undefined): Report | undefined {
  return text === undefined ? undefined : schema.safeParse(JSON.parse(text)).data;
}
