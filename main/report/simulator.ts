import { type Fact, formatCount, formatElapsed } from '../../shared/measures.ts';
import {
  type SimulatorEvent,
  type SimulatorFrame,
  type SimulatorSummary,
  serverUrl,
} from '../../shared/simulator.ts';
import { clientFacts } from '../../shared/simulator-facts.ts';
import { countOf, formatMs, formatRate } from '../../shared/wording.ts';
import { type Screen, TerminalStyle } from './terminal-style.ts';

const LABEL_WIDTH = 16;
const ENTRIES_PER_WRITE = 1_000;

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

function row({ label, value, tone }: Fact, style: TerminalStyle): string {
  return style.colors.dim(label.padEnd(LABEL_WIDTH)) + style.tone(tone, value);
}
