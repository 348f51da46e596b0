import type { CallOutcome, CallRecord } from '../../shared/timeline.ts';
import type { Tone } from '../ui/status-icon.tsx';

/** Worst first. */
export const OUTCOMES: Record<CallOutcome, { label: string; tone: Tone }> = {
  deadlock: { label: 'stuck', tone: 'bad' },
  error: { label: 'failed', tone: 'bad' },
  slow: { label: 'slow', tone: 'warn' },
  pending: { label: 'unanswered', tone: 'active' },
  cancelled: { label: 'stopped', tone: 'neutral' },
  success: { label: 'answered', tone: 'good' },
};

export function outcomeLabel({ outcome, category }: CallRecord): string {
  return category === 'Crash' ? 'lost' : OUTCOMES[outcome].label;
}
