import type { CallRecord } from '../../shared/timeline.ts';
import type { Tone } from '../ui/status-icon.tsx';
import { findingsOf, isCheckOrProbe, isProbe, type RunState } from './run-state.ts';

export interface Outcome {
  label: string;
  tone: Tone;
}

/** Worst first. */
export const OUTCOMES = {
  deadlock: { label: 'stuck', tone: 'bad' },
  lost: { label: 'lost', tone: 'bad' },
  error: { label: 'failed', tone: 'bad' },
  slow: { label: 'slow', tone: 'warn' },
  pending: { label: 'unanswered', tone: 'active' },
  refused: { label: 'refused', tone: 'neutral' },
  cancelled: { label: 'stopped', tone: 'neutral' },
  success: { label: 'answered', tone: 'good' },
} as const satisfies Record<string, Outcome>;

export function outcomeOf({ outcome, category, tool }: CallRecord, run: RunState): Outcome {
  if (category === 'Crash') return OUTCOMES.lost;
  // A check provokes errors on purpose, and they are a fault only if it says so.
  const isProvoked =
    outcome === 'error' &&
    isCheckOrProbe(run) &&
    !isProbe(run) &&
    !findingsOf(run).some((finding) => finding.kind === 'call-failed' && finding.tool === tool);
  return OUTCOMES[isProvoked ? 'refused' : outcome];
}
