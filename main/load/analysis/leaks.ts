import type { LoadRun } from '../engine/load-run.ts';
import { round } from '../engine/tally.ts';
import { judgeHandles, judgeMemory, type MemoryVerdict, type Soak } from './leak-detector.ts';
import { course, handleFinding, kbPerCall, type Measured, memoryFinding } from './leak-findings.ts';
import { memorySlackMb } from './memory-slack.ts';

const REST_MS = 1_000;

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
