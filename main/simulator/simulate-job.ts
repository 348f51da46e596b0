import { once } from 'node:events';
import type { ErrorReport } from '../../shared/error-report.ts';
import type { Job } from '../../shared/jobs.ts';
import type { SimulatorFrame } from '../../shared/simulator.ts';
import { Fleet } from './fleet.ts';
import { serveHttp } from './http/serve-http.ts';
import { serveStdio } from './serve-stdio.ts';

const FRAME_MS = 500;
const NO_FAULT: ErrorReport = {
  code: 'bad-usage',
  message: 'Servers or requests were chosen for faults, but no fault was named, so there will be none.',
  hint: 'Add one, such as --error-rate 5% or --latency 200ms.',
};

/** Serves until it is aborted. The summary is of the moment before shutdown, when the streams were still open. */
export const simulateJob: Job<'simulate'> = async (request, emit, signal) => {
  const fleet = new Fleet(request);
  if (request.stdio) {
    await serveStdio(fleet, process.stdin, process.stdout, signal);
    return fleet.summary();
  }
  const service = await serveHttp(fleet, (warning) => emit({ type: 'warning', warning }));
  emit({ type: 'listening', url: service.url, servers: request.servers, seed: request.seed });
  if (service.caveat) emit({ type: 'warning', warning: service.caveat });
  const aimed = request.faultyServers < 1 || request.latencyRate < 1 || request.faultMethod.length > 0;
  if (aimed && !fleet.faults.any) emit({ type: 'warning', warning: NO_FAULT });

  const nextFrame = framesOf(fleet);
  const timer = setInterval(() => emit({ type: 'frame', frame: nextFrame() }), FRAME_MS);
  if (!signal.aborted) await once(signal, 'abort');
  clearInterval(timer);
  const summary = fleet.summary();
  await service.close();
  return summary;
};

function framesOf(fleet: Fleet): () => SimulatorFrame {
  const { recentRefreshes } = fleet.freshness;
  let before = fleet.summary();
  return () => {
    const now = fleet.summary();
    const seconds = Math.max(1, now.elapsed_ms - before.elapsed_ms) / 1_000;
    const recent = {
      requests_per_sec: (now.requests - before.requests) / seconds,
      notifications_per_sec: (now.notifications - before.notifications) / seconds,
      refresh_ms: recentRefreshes.summary(),
    };
    recentRefreshes.reset();
    before = now;
    return { ...now, recent };
  };
}
