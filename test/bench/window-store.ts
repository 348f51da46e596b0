import { ulid } from 'ulid';
import type { Database } from '../../main/store/database.ts';
import { RunStore } from '../../main/store/run-store.ts';
import type { StoredRun } from '../../shared/runs.ts';

const HOUR_MS = 3_600_000;

function save(store: RunStore, run: StoredRun, startedMs: number) {
  const [id, started_at] = [ulid(startedMs), new Date(startedMs).toISOString()];
  store.begin({ id, started_at, scenario: run.scenario, server: run.server, request: run.request });
  for (const frame of run.frames) store.addFrame(id, frame);
  store.finish({ ...run.result, run_id: id, started_at });
}

/** Older copies of a real run, each with its whole result, until the store has this many. */
export function fillStore(database: Database, run: StoredRun, count: number) {
  const store = new RunStore(database);
  database.transaction(() => {
    for (let left = count - store.list({ limit: count }).length; left > 0; left--) {
      save(store, { ...run, frames: [] }, Date.parse(run.started_at) - left * 60_000);
    }
  })();
}

/** A real run's frames and points, repeated over an hour. They thin out as those of a long run do. */
export function addHourOf(database: Database, run: StoredRun) {
  const real = run.frames.filter(({ totals }) => totals);
  const points = run.result.series.slice(0, -1);
  const [frames, series] = [[], []];
  for (let at_ms = 0, pointDue = 0; at_ms < HOUR_MS; at_ms += Math.max(200, at_ms / 1_000)) {
    const frame = real[frames.length % real.length];
    let point: object | undefined;
    if (at_ms >= pointDue) {
      point = { ...points[series.length % points.length], at_secs: Math.round(at_ms) / 1_000 };
      series.push(point);
      pointDue += Math.max(500, pointDue / 500);
    }
    frames.push({
      ...frame,
      at_ms,
      point,
      resources: frame.resources.map((sample) => ({ ...sample, at_ms })),
    });
  }
  const result = { ...run.result, series, phases: [], duration_secs: HOUR_MS / 1_000 };
  database.transaction(() => save(new RunStore(database), { ...run, frames, result }, Date.now()))();
}
