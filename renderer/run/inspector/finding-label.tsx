import type { ReactNode } from 'react';
import type { Finding, Trigger } from '../../../shared/findings.ts';
import { Icon } from '../../ui/icon.tsx';

const SEVERITIES = {
  error: { icon: 'failed', tone: 'bad' },
  warning: { icon: 'warning', tone: 'warn' },
  info: { icon: 'alert', tone: 'neutral' },
} as const;

export const TRIGGERS: Record<Trigger, string> = {
  'first-call': 'on a lone first call',
  'after-n-calls': 'after calls in series',
  overlap: 'when calls overlap',
  'after-error': 'after a failed call',
  'after-cancel': 'after a cancelled call',
  'large-request': 'on a large request',
  'non-ascii': 'on non-ASCII text',
};

/** Its severity and its kind. */
export function FindingLabel({ finding: { kind, severity } }: { finding: Finding }): ReactNode {
  const { icon, tone } = SEVERITIES[severity];
  return (
    <span className="truncate" title={`${severity}: ${kind}`}>
      <span data-tone={tone}>
        <Icon name={icon} label={severity} />
      </span>{' '}
      {kind.charAt(0).toUpperCase() + kind.slice(1).replaceAll('-', ' ')}
    </span>
  );
}
