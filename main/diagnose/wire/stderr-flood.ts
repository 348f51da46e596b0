import type { Finding } from '../../../shared/findings.ts';
import { countOf } from '../../../shared/wording.ts';
import type { ObservedServer } from '../observed-server.ts';

const KIB = 1024;
/** What a pipe holds on Linux and macOS before its writer blocks. */
const PIPE_BYTES = 64 * KIB;
/** A server floods if so few calls fill the pipe. Any log at all would fill it in the end. */
const CALLS_TO_FILL = 16;
/** One failed call can print a long one, above all with its source lines in a box. */
const TRACEBACK = /Traceback|^goroutine \d+|^\s+at .*:\d+/m;

export function stderrFlood({ process, target, connection, stderrBytesAtReady }: ObservedServer): Finding[] {
  const { callsSent } = connection.evidence;
  if (!process || target.url || callsSent === 0) return [];
  const bytes = process.log.bytes - stderrBytesAtReady;
  const perCall = bytes / callsSent;
  if (bytes < PIPE_BYTES || perCall < PIPE_BYTES / CALLS_TO_FILL) return [];
  if (perCall < PIPE_BYTES && TRACEBACK.test(process.log.raw().slice(-PIPE_BYTES))) return [];
  const kib = (amount: number): string => `${Math.round(amount / KIB).toLocaleString('en-US')} KiB`;
  return [
    {
      kind: 'stderr-flood',
      severity: 'warning',
      summary: `The server writes ${kib(perCall)} to stderr for each call. Under a client that does not read stderr, it freezes within ${countOf(Math.ceil(PIPE_BYTES / perCall), 'call')}.`,
      hint: 'Log less by default, leave requests and results out of the log, or write it to a file.',
      evidence: {
        observations: [
          `${kib(bytes)} came during ${countOf(callsSent, 'call')}, and a pipe holds ${kib(PIPE_BYTES)}.`,
        ],
        stderr: process.log.tail(),
      },
    },
  ];
}
