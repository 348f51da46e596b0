import type { ReactNode } from 'react';
import type { ConsoleCall, Question } from '../../shared/console.ts';
import { Icon } from '../ui/icon.tsx';

const LOOKS = {
  running: { icon: 'spinner', tone: 'active', label: 'Running' },
  asking: { icon: 'alert', tone: 'active', label: 'Waiting for your answer' },
  stalled: { icon: 'warning', tone: 'bad', label: 'Stalled' },
  done: { icon: 'passed', tone: 'good', label: 'Returned' },
  error: { icon: 'failed', tone: 'bad', label: 'Tool error' },
  failed: { icon: 'failed', tone: 'bad', label: 'Failed' },
  cancelled: { icon: 'stopped', tone: 'neutral', label: 'Cancelled' },
} as const;

export function waitsForUser(call: ConsoleCall, questions: readonly Question[]): boolean {
  return call.state === 'running' && questions.some(({ callId }) => callId === call.id);
}

export function CallStatus({
  call,
  questions,
  inWords,
}: {
  call: ConsoleCall;
  questions: readonly Question[];
  inWords?: boolean;
}): ReactNode {
  const stalled = call.state === 'running' && call.diagnosis;
  const { icon, tone, label } =
    LOOKS[stalled ? 'stalled' : waitsForUser(call, questions) ? 'asking' : call.state];
  return (
    <span className="console-status" title={label}>
      <span data-tone={tone}>
        <Icon name={icon} label={inWords ? undefined : label} />
      </span>
      {inWords && label}
    </span>
  );
}
