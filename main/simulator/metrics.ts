import type { Delays, SimulatorSummary } from '../../shared/simulator.ts';

const PREFIX = 'mcp_simulator_';

/** The suffix holds the labels too. */
type Sample = [suffix: string, value: number];

/** The Prometheus text format. */
export function renderMetrics(now: SimulatorSummary): string {
  return [
    gauge('servers', 'Virtual servers.', now.servers),
    gauge('seen_servers', 'Servers that a client has listed or subscribed to.', now.servers_seen),
    gauge('stale_servers', 'Seen servers with a change that was not listed in time.', now.stale_servers),
    gauge('open_connections', 'Open TCP connections.', now.connections),
    gauge('open_streams', 'Open notification streams.', now.open_streams),
    gauge('waiting_notifications', 'Held for subscribers that are not reading.', now.notifications_waiting),
    counter('requests', 'Requests to the MCP endpoints.', now.requests),
    counter('notifications', 'Change notifications sent.', now.notifications),
    counter('refused_connections', 'Connections refused for want of descriptors.', now.refused_connections),
    family(
      'faults_total',
      'counter',
      'Faults injected, by kind.',
      Object.entries(now.faults).map(([kind, count]) => [`{kind="${kind}"}`, count]),
    ),
    summary('refresh_delay', "From a change to the client's next tools/list.", now.refresh_ms),
    summary('notification_lag', 'How late the simulator itself announced a change.', now.lag_ms),
  ].join('');
}

function gauge(name: string, help: string, value: number): string {
  return family(name, 'gauge', help, [['', value]]);
}

function counter(name: string, help: string, value: number): string {
  return family(`${name}_total`, 'counter', help, [['', value]]);
}

function summary(name: string, help: string, { count, mean, p50, p99, max }: Delays): string {
  const seconds = (ms: number): number => (count === 0 ? Number.NaN : Math.round(ms * 1_000) / 1e6);
  return family(`${name}_seconds`, 'summary', help, [
    ['{quantile="0.5"}', seconds(p50)],
    ['{quantile="0.99"}', seconds(p99)],
    ['{quantile="1"}', seconds(max)],
    ['_sum', count && seconds(mean * count)],
    ['_count', count],
  ]);
}

function family(name: string, type: string, help: string, samples: Sample[]): string {
  const lines = samples.map(([suffix, value]) => `${PREFIX}${name}${suffix} ${value}\n`);
  return `# HELP ${PREFIX}${name} ${help}\n# TYPE ${PREFIX}${name} ${type}\n${lines.join('')}`;
}
