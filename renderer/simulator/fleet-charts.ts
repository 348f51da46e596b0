import type { Chart, ChartGroup } from '../../shared/charts.ts';
import type { SimulatorFrame } from '../../shared/simulator.ts';

export function fleetCharts(frames: SimulatorFrame[], live: boolean): ChartGroup {
  const single = (title: string, color: string, of: (frame: SimulatorFrame) => number): Chart => ({
    title,
    unit: '',
    height: 70,
    lines: [{ label: '', color, values: frames.map(of) }],
  });
  const refreshes = (['p50', 'p99'] as const).map((key) => ({
    label: key,
    color: key,
    values: frames.map(({ recent: { refresh_ms } }) => (refresh_ms.count > 0 ? refresh_ms[key] : null)),
  }));
  const x = frames.map(({ elapsed_ms }) => elapsed_ms / 1_000);
  return {
    title: 'The client over time',
    axis: 'seconds',
    x,
    from: Math.floor(x[0] ?? 0),
    live,
    phases: [],
    charts: [
      single('Open streams', 'active', (frame) => frame.open_streams),
      single('Requests a second', 'active', ({ recent }) => recent.requests_per_sec),
      single('Notifications a second', 'resource', ({ recent }) => recent.notifications_per_sec),
      { title: 'From a change to tools/list', unit: 'ms', height: 100, lines: refreshes },
      single('Stale servers', 'bad', (frame) => frame.stale_servers),
    ],
  };
}
