import type { ErrorCategory } from '../../../shared/metrics.ts';
import type { CallOutcome } from '../../../shared/timeline.ts';
import type { LoadRun } from '../engine/load-run.ts';
import type { Input } from './input.ts';
import type { Payload } from './payload-names.ts';
import { endsSession, type Fate, type Trial } from './trial.ts';

const MAX_ON_TIMELINE = 500;
const REPLY_CHARS = 200;

const CATEGORIES: Partial<Record<Fate, ErrorCategory>> = {
  accepted: 'ProtocolError',
  garbled: 'Malformed',
  dropped: 'Disconnected',
  crashed: 'Crash',
  hung: 'Timeout',
};

export function isFault(fate: Fate): boolean {
  return fate in CATEGORIES;
}

/** Counts each input as a call of the run, and by its payload and fate. */
export class Scoreboard {
  sent = 0;
  readonly #run: LoadRun;
  readonly #fates = new Map<Payload, Partial<Record<Fate, number>>>();

  constructor(run: LoadRun) {
    this.#run = run;
  }

  timesOf(payload: Payload, fate: Fate): number {
    return this.#fates.get(payload)?.[fate] ?? 0;
  }

  add({ payload }: Input, { fate, requestId, startedAt, endedAt, reply }: Trial): void {
    const { recorder, timeline, redactor, report } = this.#run;
    const slow = endedAt - startedAt > recorder.patience.hangThresholdMs;
    const category = CATEGORIES[fate] ?? (slow ? 'Hang' : undefined);
    const isNew = this.timesOf(payload, fate) === 0;
    this.#fates.set(payload, { ...this.#fates.get(payload), [fate]: this.timesOf(payload, fate) + 1 });
    recorder.count(recorder.operation('request', payload), undefined, category, startedAt, endedAt);
    if (fate === 'hung') recorder.firstStuckAt ??= startedAt;
    if (fate === 'rejected' || fate === 'ignored') {
      report.expected_rejection_count = (report.expected_rejection_count ?? 0) + 1;
    }
    if (++this.sent > MAX_ON_TIMELINE && !isNew) return;
    timeline.call({
      index: this.sent,
      request_id: requestId,
      tool: payload,
      start_ms: timeline.at(startedAt),
      end_ms: timeline.at(endedAt),
      outcome: outcomeOf(fate, slow),
      category,
      reply: reply && redactor.excerpt(reply, REPLY_CHARS),
    });
  }

  report(): void {
    const { report } = this.#run;
    const byName = [...this.#fates].sort(([a], [b]) => a.localeCompare(b));
    report.details.payloads = Object.fromEntries(byName);
    report.tables.push({
      title: 'Payloads',
      columns: ['Payload', 'What the server did'],
      rows: byName.map(([payload, fates]) => [
        payload,
        Object.entries(fates)
          .map(([fate, times]) => `${fate} ${times}`)
          .join(', '),
      ]),
    });
  }
}

function outcomeOf(fate: Fate, slow: boolean): CallOutcome {
  if (endsSession(fate)) return 'deadlock';
  if (isFault(fate)) return 'error';
  return slow ? 'slow' : 'success';
}
