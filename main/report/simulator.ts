import { type Fact, formatCount, formatElapsed } from '../../shared/measures.ts';
import {
  type Delays,
  type SimulatorEvent,
  type SimulatorFrame,
  type SimulatorSummary,
  serverUrl,
} from '../../shared/simulator.ts';
import { countOf, formatMs, formatRate } from '../../shared/wording.ts';
import { type Screen, TerminalStyle } from './terminal-style.ts';

const LABEL_WIDTH = 16;
const ENTRIES_PER_WRITE = 1_000;
/** Past this, the simulator's own lateness shows in the client's figures. */
const NOTABLE_LAG_MS = 50;

export function renderListening({ url, servers, seed }: SimulatorEvent & { type: 'listening' }): string {
  const others = servers > 1 ? ` to ${serverUrl('', servers - 1)}` : '';
  return `Serving ${countOf(servers, 'server')} at ${serverUrl(url, 0)}${others} (seed ${seed})\nMetrics are at ${url}/metrics\n`;
}

export function simulatorPanel(frame: SimulatorFrame, screen: Screen): string[] {
  const { recent } = frame;
  const traffic = [
    { label: 'Streams', value: `${formatCount(frame.open_streams)} open` },
    {
      label: 'Requests',
      value: `${formatRate(recent.requests_per_sec)}/s, ${formatCount(frame.requests)} in all`,
    },
    {
      label: 'Notifications',
      value: `${formatRate(recent.notifications_per_sec)}/s, ${formatCount(frame.notifications)} in all`,
    },
  ];
  const style = new TerminalStyle(screen);
  const heading = { label: formatElapsed(frame.elapsed_ms), value: 'Press Ctrl-C to stop' };
  return [heading, ...traffic, ...clientFacts(frame)].map((fact) =>
    row({ ...fact, value: style.clip(fact.value, style.width - 1 - LABEL_WIDTH) }, style),
  );
}

export function renderSummary(summary: SimulatorSummary, screen: Screen): string {
  const facts = [
    { label: 'Ran for', value: formatMs(summary.elapsed_ms) },
    { label: 'Streams', value: `${formatCount(summary.peak_open_streams)} open at the peak` },
    { label: 'Requests', value: formatCount(summary.requests) },
    { label: 'Notifications', value: formatCount(summary.notifications) },
    ...clientFacts(summary),
  ];
  const style = new TerminalStyle(screen);
  return `\n${facts.map((fact) => row(fact, style)).join('\n')}\n`;
}

/** In pieces, since a million entries come to 100 MB. */
export function* clientConfig(fleet: string, servers: number): Generator<string> {
  let text = '{\n  "mcpServers": {\n';
  for (let id = 0; id < servers; id++) {
    const url = JSON.stringify(serverUrl(fleet, id));
    text += `    "sim-${id}": { "type": "http", "url": ${url} }${id < servers - 1 ? ',' : ''}\n`;
    if (id % ENTRIES_PER_WRITE > 0) continue;
    yield text;
    text = '';
  }
  yield `${text}  }\n}\n`;
}

function clientFacts(summary: SimulatorSummary): Fact[] {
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

function row({ label, value, tone }: Fact, style: TerminalStyle): string {
  return style.colors.dim(label.padEnd(LABEL_WIDTH)) + style.tone(tone, value);
}
