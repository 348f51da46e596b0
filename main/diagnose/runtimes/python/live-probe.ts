import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { type Stack, stackSchema } from '../../../../shared/stacks.ts';
import { waitForFile } from '../probe-files.ts';
import type { ProbeContext } from '../runtime.ts';
import { exchangeFile } from './probe-folder.ts';
import { threadStacks } from './thread-stacks.ts';
import { parseFaultDump } from './tracebacks.ts';

const CHECK_MS = 200;
/** A probe either sees the request or lets its stall timer fire within this time, unless it is gone. */
const NOTICE_MS = 1_500;
/** Only a starved machine makes a probe that is at work take this long. */
const WORK_MS = 8_000;

/** The stacks of a process that has loaded the probe. */
export async function askProbe(context: ProbeContext, pid: number): Promise<Stack[]> {
  const request = exchangeFile(context.directory, pid, 'request');
  const answer = exchangeFile(context.directory, pid, 'answer');
  await rm(answer, { force: true });
  await writeFile(request, '');
  const started = performance.now();
  do {
    const text =
      (await waitForFile(answer, CHECK_MS)) ??
      (await readFile(exchangeFile(context.directory, pid, 'stall'), 'utf8'));
    if (text.startsWith('[')) return stackSchema.array().parse(JSON.parse(text));
    if (text) return threadStacks(context, pid, parseFaultDump(text));
  } while (performance.now() - started < (existsSync(request) ? NOTICE_MS : WORK_MS));
  return [];
}
