import { readFile, stat } from 'node:fs/promises';
import { type Stack, stackSchema } from '../../../../shared/stacks.ts';
import type { ProbeContext } from '../runtime.ts';
import { markOwn } from './ownership.ts';
import { exchangeFile, probedPids } from './probe-folder.ts';
import { type PrintedStack, parseFaultDump, parseTracebacks } from './tracebacks.ts';

/** A traceback with more lines than this after it was logged by a server that went on. */
const LAST_WORDS = 12;

/** Where the server died: by the probe's record, or else by the end of stderr. */
export async function crashStacks(context: ProbeContext): Promise<Stack[]> {
  const records = await exitRecords(context.directory);
  const pid = records[0]?.pid ?? 0;
  const stderr = context.stderr();
  // A killed process leaves its record empty, and whatever it last printed is not why it died.
  const wasKilled = records.length > 0 && records.every(({ text }) => text === '');
  const candidates = [
    ...records.flatMap((record) =>
      parseFaultDump(record.text).map((stack) => ({ ...stack, pid: record.pid })),
    ),
    ...[...fatalErrorIn(stderr), ...(wasKilled ? [] : lastTracebacksIn(stderr))].map((s) => ({ ...s, pid })),
  ];
  const stacks = candidates.map(({ pid, frames }) =>
    stackSchema.parse({
      pid,
      runtime: 'python',
      name: 'Traceback',
      activity: 'crashed',
      frames: markOwn(context, frames, frames),
    }),
  );
  const placed = stacks.find(({ frames }) => frames.some((frame) => frame.own)) ?? stacks[0];
  return placed ? [placed] : [];
}

/** The latest first, since a server outlives the helpers that it runs. */
async function exitRecords(directory: string): Promise<{ pid: number; text: string }[]> {
  const records = (await probedPids(directory)).map(async (pid) => {
    const file = exchangeFile(directory, pid, 'exit');
    const [text, { mtimeMs }] = await Promise.all([readFile(file, 'utf8'), stat(file)]);
    return { pid, text, mtimeMs };
  });
  // A forked child has no record.
  const found = (await Promise.allSettled(records)).flatMap((r) =>
    r.status === 'fulfilled' ? [r.value] : [],
  );
  return found.sort((a, b) => b.mtimeMs - a.mtimeMs);
}

/** A server that turned faulthandler on for itself reports a segfault on stderr. */
function fatalErrorIn(stderr: string): PrintedStack[] {
  const start = stderr.lastIndexOf('Fatal Python error:');
  return start < 0
    ? []
    : parseFaultDump(stderr.slice(start)).filter(({ name }) => !name.startsWith('Thread'));
}

function lastTracebacksIn(stderr: string): PrintedStack[] {
  const lastLines = stderr.trimEnd().split('\n').slice(-LAST_WORDS);
  return lastLines.some((line) => /File ".*", line \d+/.test(line)) ? parseTracebacks(stderr) : [];
}
