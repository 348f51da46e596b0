import type { Stack } from '../../shared/stacks.ts';
import type { Exit } from '../client/process/server-process.ts';
import type { Redactor } from '../redaction/redactor.ts';
import { BUSY_CPU_PCT } from './resource-monitor.ts';
import { staysRunnable } from './runnable.ts';
import { type Captured, NOTHING_CAPTURED } from './stack-probes.ts';
import type { WatchedServer } from './watched-server.ts';
import { describeLostReplies } from './wire-findings.ts';

const CPU_WINDOW_MS = 700;

/** All that can be seen of a server that owes replies. Its text is already redacted. */
export interface Stall extends Captured {
  /** We started it, so its CPU and stacks were within reach. */
  watched: boolean;
  /** Whether a liveness request was answered. Undefined when none could be sent. */
  answering: boolean | undefined;
  cpuPct: number | undefined;
  busy: boolean;
  exit: Exit | undefined;
  /** Bytes that may be the missing replies, a sentence each. */
  lostReplies: string[];
  stderr: string;
}

export async function observeStall(server: WatchedServer, answering: boolean | undefined): Promise<Stall> {
  const { process, redactor } = server;
  // Read first: taking stacks costs the server CPU, and makes Go print and exit.
  const cpuPct = process?.resources.cpuPct(performance.now() - CPU_WINDOW_MS);
  const exit = answering ? undefined : process?.child.exit;
  const stderr = process?.log.tail() ?? '';
  const lostReplies = describeLostReplies(server);
  const used = cpuPct ?? 0;
  const busy = used >= BUSY_CPU_PCT || (used > 0 && (await staysRunnable(process?.child.tree.members ?? [])));

  let captured = (exit ? undefined : await process?.captureStacks()) ?? NOTHING_CAPTURED;
  // A wrapper can outlive the server that it started.
  if (process && !answering && !captured.stacks.some(({ frames }) => frames.some(({ own }) => own))) {
    const died = await process.captureExit();
    if (died.stacks.length > 0) captured = died;
  }
  return {
    ...captured,
    stacks: captured.stacks.map((stack) => redactStack(stack, redactor)),
    problems: captured.problems.map((problem) => redactor.text(problem)),
    watched: process !== undefined,
    answering,
    cpuPct,
    busy,
    exit,
    lostReplies,
    stderr,
  };
}

function redactStack(stack: Stack, redactor: Redactor): Stack {
  const redactWait = <T extends { name?: string }>(wait: T): T =>
    wait.name === undefined ? wait : { ...wait, name: redactor.text(wait.name) };
  return {
    ...stack,
    name: redactor.text(stack.name),
    frames: stack.frames.map((frame) => ({
      ...frame,
      file: redactor.name(frame.file),
      function: redactor.name(frame.function),
    })),
    request_ids: stack.request_ids.filter((id) => typeof id === 'number'),
    waits_for: stack.waits_for && redactWait(stack.waits_for),
    holds: stack.holds.map(redactWait),
  };
}
