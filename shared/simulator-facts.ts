import { type Fact, formatCount } from './measures.ts';
import type { Delays, SimulatorSummary } from './simulator.ts';
import { countOf, formatMs } from './wording.ts';

/** Past this, the simulator's own lateness shows in the client's figures. */
const NOTABLE_LAG_MS = 50;

/** How the client under test is doing, for the terminal and the window. */
export function clientFacts(summary: SimulatorSummary): Fact[] {
  const { stale_servers: stale, stale_ids: ids, notifications_waiting: waiting, lag_ms: lag } = summary;
  const named =
    stale > 0 ? ` (${stale > 1 ? 'ids' : 'id'} ${ids.join(', ')}${stale > ids.length ? ', …' : ''})` : '';
  const faults = Object.entries(summary.faults).filter(([, count]) => count > 0);
  const refused = summary.refused_connections;
  const bad = (label: string, value: string): Fact => ({ label, value, tone: 'bad' });
  const facts: (Fact | false)[] = [
    { label: 'Change to list', value: describeRefreshes(summary.refresh_ms) },
    {
      label: 'Stale',
      value: `${formatCount(stale)} of ${countOf(summary.servers_seen, 'server')} in use${named}`,
      tone: stale > 0 ? 'bad' : undefined,
    },
    faults.length > 0 && {
      label: 'Faults',
      value: faults.map(([kind, count]) => `${kind} ${formatCount(count)}`).join(', '),
    },
    waiting > 0 && bad('Unread', `${countOf(waiting, 'notification')} held for slow subscribers`),
    refused > 0 && bad('Refused', `${countOf(refused, 'connection')}, for want of descriptors`),
    lag.p99 > NOTABLE_LAG_MS &&
      bad('Overloaded', `the simulator announced changes late, p99 ${formatMs(lag.p99)}`),
  ];
  return facts.filter((fact) => fact !== false);
}

function describeRefreshes({ count, p50, p99, max }: Delays): string {
  if (count === 0) return 'no tools/list has followed a change';
  return `p50 ${formatMs(p50)}, p99 ${formatMs(p99)}, max ${formatMs(max)} (${countOf(count, 'list')})`;
}
