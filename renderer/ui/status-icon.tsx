import type { ReactNode } from 'react';
import type { RunStatus } from '../../shared/runs.ts';
import { Icon, type IconName } from './icon.tsx';

export type Tone = 'good' | 'warn' | 'bad' | 'active' | 'neutral';

const LOOKS: Record<RunStatus | 'idle', { icon: IconName; tone: Tone; label: string }> = {
  idle: { icon: 'idle', tone: 'neutral', label: 'Not run' },
  running: { icon: 'spinner', tone: 'active', label: 'Running' },
  passed: { icon: 'passed', tone: 'good', label: 'Passed' },
  failed: { icon: 'failed', tone: 'bad', label: 'Failed' },
  error: { icon: 'alert', tone: 'bad', label: 'Could not run' },
  interrupted: { icon: 'stopped', tone: 'neutral', label: 'Interrupted' },
};

export function statusLabel(status: RunStatus): string {
  return LOOKS[status].label;
}

export function StatusIcon({ status = 'idle' }: { status?: RunStatus | 'idle' }): ReactNode {
  const { icon, tone, label } = LOOKS[status];
  return (
    <span className="status-icon" data-tone={tone} title={label}>
      <Icon name={icon} label={label} />
    </span>
  );
}
