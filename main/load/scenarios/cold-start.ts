import { z } from 'zod';
import { LATEST_HANDSHAKE_VERSION } from '../../../shared/protocol.ts';
import type { Target } from '../../../shared/target.ts';
import { countOf, formatMs } from '../../../shared/wording.ts';
import type { Link } from '../engine/link.ts';
import { StartupError } from '../engine/links.ts';
import type { LoadRun } from '../engine/load-run.ts';
import { round } from '../engine/tally.ts';
import { toolFields } from '../workload/settings.ts';
import { fixedToolCall } from '../workload/step.ts';
import { defineScenario } from './scenario.ts';

const MAX_ITERATIONS = 1_000;

type Start = Record<'start_ms' | 'handshake_ms' | 'first_call_ms' | 'total_ms', number>;

export const coldStart = defineScenario({
  type: 'cold_start',
  summary: 'Starts the server afresh several times, and times each launch up to its first result.',
  schema: z.strictObject({
    ...toolFields,
    iterations: z
      .int()
      .min(1)
      .max(MAX_ITERATIONS)
      .default(5)
      .describe('How many starts, the warm-up included.'),
    warmup: z.boolean().default(true).describe('Leave out the first start, which fills the disk caches.'),
  }),
  describe: ({ tool }) => ({ tool }),
  async run(settings, run) {
    const { warmup } = settings;
    const starts: Start[] = [];
    if (!run.target.command) {
      run.report.notes.push('The server was not started by this run, so these times are of new sessions.');
    }
    try {
      let protocol: Target['protocol'] | undefined;
      for (let index = 0; index < Math.max(settings.iterations, warmup ? 2 : 1); index++) {
        const link = await (protocol ? run.links.open({ protocol, unprobed: true }) : openFirst(run, warmup));
        protocol = link.session.greeting.version as Target['protocol'];
        const request = await fixedToolCall(run, link, settings);
        if (!request) return;
        const { launchedAt, upAt, readyAt } = link.server.times;
        const warmUp = warmup && index === 0;
        // What we did ourselves since the tool list came is no part of the start.
        const sentAt = performance.now();
        const call = await run.call(link, request, { startedAt: sentAt - (readyAt - launchedAt), warmUp });
        if (call.result && !warmUp) {
          starts.push({
            start_ms: round(upAt - launchedAt, 2),
            handshake_ms: round(readyAt - upAt, 2),
            first_call_ms: round(call.endedAt - sentAt, 2),
            total_ms: round(call.endedAt - call.startedAt, 2),
          });
        }
        await run.links.close(link);
        if (run.signal.aborted || call.outcome === 'deadlock') return;
      }
    } finally {
      report(run, starts);
    }
  },
  verdict: ({ latency_ms: { count, p50, max }, server }) =>
    `${countOf(count, server.pid ? 'cold start' : 'new session')} took ${formatMs(p50)} to a first result at the median, and ${formatMs(max)} at most.`,
});

/**
 * Asking for the era can cost a wait or a restart, and a start made only to ask would warm the caches.
 * So a first start that is measured opens with the handshake that nearly every server knows.
 */
async function openFirst(run: LoadRun, isWarmUp: boolean): Promise<Link> {
  if (isWarmUp || run.target.protocol !== 'auto') return run.links.open({ unprobed: true });
  try {
    return await run.links.open({ protocol: LATEST_HANDSHAKE_VERSION, unprobed: true });
  } catch (error) {
    if (!(error instanceof StartupError && error.code === 'handshake-failed')) throw error;
    const link = await run.links.open({ unprobed: true });
    run.report.notes.push(
      'The server refused initialize on a start before the measured ones. Set protocol_version to measure its very first.',
    );
    return link;
  }
}

function report({ report }: LoadRun, starts: Start[]): void {
  report.details.starts = starts;
  if (starts.length === 0) return;
  report.tables.push({
    title: 'Starts',
    columns: ['#', 'Start', 'Handshake', 'First call', 'Total'],
    rows: starts.map((start, index) => [index + 1, ...Object.values(start).map(formatMs)]),
  });
}
