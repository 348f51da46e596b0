import { existsSync } from 'node:fs';
import { readFile, rm, stat, writeFile } from 'node:fs/promises';
import { type Stack, stackSchema } from '../../../../shared/stacks.ts';
import { waitForFile } from '../probe-files.ts';
import type { ProbeContext } from '../runtime.ts';
import { exchangeFile } from './probe-folder.ts';
import { threadStacks } from './thread-stacks.ts';
import { parseFaultDump } from './tracebacks.ts';

const CHECK_MS = 100;
/** A watcher that has shown no life for this long cannot get the GIL. */
const STALL_MS = 1_000;
/** One that has taken the request is at work, and only a starved machine makes that take this long. */
const WORK_MS = 6_000;
const DUMP_MS = 1_000;

/** The stacks of a process that has loaded the probe. */
export async function askProbe(context: ProbeContext, pid: number): Promise<Stack[]> {
  const request = exchangeFile(context.directory, pid, 'request');
  const answer = exchangeFile(context.directory, pid, 'answer');
  const stall = exchangeFile(context.directory, pid, 'stall');
  await rm(answer, { force: true });
  await writeFile(request, '');

  const reply = async (): Promise<string> => (await waitForFile(answer, CHECK_MS)) ?? readFile(stall, 'utf8');
  const isStalled = async (): Promise<boolean> =>
    Date.now() - (await stat(stall)).mtimeMs > (existsSync(request) ? STALL_MS : WORK_MS);

  let text = await reply();
  const deadline = performance.now() + WORK_MS;
  while (!text && performance.now() < deadline && !(await isStalled())) text = await reply();
  if (!text) demandDump(pid);
  const dumpDeadline = performance.now() + DUMP_MS;
  while (!text && performance.now() < dumpDeadline) text = await reply();

  if (text.startsWith('[')) return stackSchema.array().parse(JSON.parse(text));
  return threadStacks(context, pid, parseFaultDump(text));
}

function demandDump(pid: number): void {
  try {
    // On Windows a timer makes the dump.
    if (process.platform !== 'win32') process.kill(pid, 'SIGURG');
  } catch {
    // It has just ended.
  }
}
