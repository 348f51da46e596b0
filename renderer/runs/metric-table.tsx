import type { ReactNode } from 'react';
import { describeChange, type MetricChange, type MetricName } from '../../shared/comparison.ts';
import type { Tone } from '../ui/status-icon.tsx';

const LABELS: Record<MetricName, string> = {
  latency_p99_ms: 'p99 latency, ms',
  latency_p95_ms: 'p95 latency, ms',
  latency_p50_ms: 'p50 latency, ms',
  requests_per_sec: 'Successes a second',
  error_rate_pct: 'Error rate, %',
  deadlock_count: 'Deadlocked calls',
  hang_count: 'Slow calls',
};

export function MetricTable({ metrics }: { metrics: MetricChange[] }): ReactNode {
  return (
    <table className="runs-metrics" aria-label="Metrics">
      <thead>
        <tr>
          {['Metric', 'Baseline', 'Current', 'Change', 'Limit', 'Verdict'].map((title) => (
            <th key={title} className="muted">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {metrics.map((row) => (
          <tr key={row.metric}>
            <th scope="row" title={row.metric}>
              {LABELS[row.metric]}
            </th>
            <td>{row.baseline}</td>
            <td>{row.current}</td>
            <td>{describeChange(row)}</td>
            <td className="muted">{row.limit}</td>
            <Verdict {...row} />
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Verdict({ direction, limit, within_noise }: MetricChange): ReactNode {
  if (direction === 'neutral') return <td />;
  const worse: [string, Tone] = limit ? ['regressed', 'bad'] : ['worse', 'warn'];
  const [word, tone] = direction === 'improved' ? ['better', 'good'] : worse;
  return (
    <td>
      <span data-tone={tone}>{word}</span>
      {within_noise && <span className="muted">, within noise</span>}
    </td>
  );
}
