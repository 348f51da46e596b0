import type { Finding } from '../../../shared/findings.ts';
import { countOf } from '../../../shared/wording.ts';
import type { LoadRun } from '../engine/load-run.ts';
import { round } from '../engine/tally.ts';
import type { Growth } from './growth.ts';
import {
  type HandleLeak,
  judgeHandles,
  judgeMemory,
  type MemoryVerdict,
  type Soak,
} from './leak-detector.ts';
import { memorySlackMb } from './memory-slack.ts';

const REST_MS = 1_000;
const KB_PER_MB = 1_024;
const MEASURES = { heap: 'the heap that survives a full collection', rss: 'resident memory' };
const HANDLE_NAMES = { descriptors: 'descriptors', threads: 'threads', processes: 'child processes' };

/** Judges a soak whose calls have all ended. */
export async function reportLeaks(
  run: LoadRun,
  seen: Pick<Soak, 'before' | 'points' | 'heap'>,
): Promise<void> {
  const { meter, report, target } = run;
  if (!target.command) {
    report.notes.push('The server was not started by this run, so its memory and handles cannot be seen.');
    return;
  }
  const processes = meter.running.length;
  const slackMb = await memorySlackMb(meter.running, target.command[0] ?? '');
  const soak: Soak = { ...seen, processes, slackMb, rested: await meter.read() };
  if (judgeMemory(soak).verdict === 'leak' || judgeHandles(soak).length > 0) {
    await run.pause(REST_MS);
    soak.rested = await meter.read();
  }

  const judged = judgeMemory(soak);
  // A run that was cut short can show a leak, but not that there is none.
  const memory: MemoryVerdict =
    run.signal.aborted && judged.verdict !== 'leak' ? { verdict: 'too-short' } : judged;
  const handles = judgeHandles(soak);
  report.details.memory = { verdict: memory.verdict, ...('growth' in memory && detailOf(memory)) };
  if (memory.verdict === 'leak') report.findings.push(memoryFinding(memory, soak));
  else report.notes.push(noteOn(memory));
  if (handles.length > 0) report.findings.push(handleFinding(handles));
  if (process.platform !== 'linux')
    report.notes.push('Descriptors, threads and children are counted on Linux only.');
}

type Measured = Extract<MemoryVerdict, { growth: Growth }>;

function detailOf({ measure, growth }: Measured): Record<string, string | number> {
  const { from, to, calls } = growth;
  return {
    measure,
    from_mb: round(from, 1),
    to_mb: round(to, 1),
    calls,
    kb_per_call: round(kbPerCall(growth), 3),
  };
}

function kbPerCall({ from, to, calls }: Growth): number {
  return (KB_PER_MB * (to - from)) / calls;
}

function twoDigits(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 2 });
}

function course({ measure, growth: { from, to, calls } }: Measured): string {
  return `after the warm-up, ${MEASURES[measure]} went from ${round(from, 1)} to ${round(to, 1)} MB in ${countOf(calls, 'call')}`;
}

function noteOn(memory: MemoryVerdict): string {
  switch (memory.verdict) {
    case 'too-short':
      return 'The run was too short to tell whether the server leaks. It takes 10s or more.';
    case 'backlog':
      return 'Calls queued up throughout the run, so a leak cannot be told from the queue. Lower the rate.';
    case 'unclear':
      return `A leak cannot be ruled out: ${course(memory)}, as a warm-up can too. A longer run would tell.`;
    default:
      return `No memory leak was seen: ${course(memory)}.`;
  }
}

function memoryFinding(memory: Measured, { rested }: Soak): Finding {
  return {
    kind: 'memory-leak',
    severity: 'error',
    summary: `The server keeps about ${twoDigits(kbPerCall(memory.growth))} KB a call: ${course(memory)}.`,
    hint: 'Look for a list, map or listener that each call adds to, and compare two heap snapshots. A cache that is still filling looks the same, and levels off in a longer run.',
    evidence: {
      observations: [
        'It grew in every part of the run.',
        ...(rested ? [`After a rest, the server's processes held ${round(rested.rssMb, 1)} MB.`] : []),
      ],
    },
  };
}

function handleFinding(leaks: readonly HandleLeak[]): Finding {
  const names = new Intl.ListFormat('en').format(leaks.map(({ handle }) => HANDLE_NAMES[handle]));
  const observations = leaks.map(({ handle, growth: { from, to, calls, steady } }) => {
    const pace = steady ? `, about ${twoDigits((to - from) / calls)} a call` : '';
    return `Its ${HANDLE_NAMES[handle]} went from ${from} to ${to} in ${countOf(calls, 'call')}${pace}.`;
  });
  return {
    kind: 'handle-leak',
    severity: 'error',
    summary: `The server leaks ${names}. ${observations[0]}`,
    hint: 'Close each file, socket, client or child that a call opens, on its error paths too, or share one between calls.',
    evidence: { observations: observations.slice(1) },
  };
}
