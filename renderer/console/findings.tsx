import type { ReactNode } from 'react';
import type { Finding } from '../../shared/findings.ts';
import { FindingDetail } from '../run/inspector/finding-detail.tsx';
import { useConsole } from './store.ts';

export function Findings({
  serverId,
  findings,
}: {
  serverId: string;
  findings: readonly Finding[];
}): ReactNode {
  const cwd = useConsole(serverId, 'target')?.cwd;
  return findings.map((finding) => <FindingDetail key={finding.summary} finding={finding} cwd={cwd} />);
}
