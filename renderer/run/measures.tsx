import './measures.css';
import { lazy, type ReactNode, Suspense, useMemo } from 'react';
import { describeErrors, type Fact, formatCount, keyFigures, measuredFacts } from '../../shared/measures.ts';
import type { SeriesPoint } from '../../shared/metrics.ts';
import { resultTables, type TextTable } from '../../shared/result-tables.ts';
import { unjudged } from '../../shared/run-charts.ts';
import { Prose } from '../ui/prose.tsx';
import { findingsOf, type RunState } from './run-state.ts';

const RunCharts = lazy(() =>
  import('../ui/chart/run-charts.tsx').then((module) => ({ default: module.RunCharts })),
);

export interface MeasuredRun extends RunState {
  /** The points of its frames so far. */
  series?: SeriesPoint[];
}

/** A load's numbers and charts: those of its result, or until there is one those of its frames. */
export function Measures({ run }: { run: MeasuredRun }): ReactNode {
  const { result, series, request } = run;
  const begun = run.trace.phases;
  const charted = useMemo(() => {
    if (result?.series.length) return result;
    const thresholds = unjudged('thresholds' in request ? request.thresholds : undefined);
    const now = series?.at(-1)?.at_secs ?? 0;
    const phases = (begun ?? []).map((phase, index, all) => ({
      ...phase,
      duration_secs: (all[index + 1]?.start_secs ?? now) - phase.start_secs,
    }));
    return { series: series ?? [], phases, thresholds };
  }, [result, series, begun, request]);
  const totals = result ?? run.trace.totals;
  if (!totals) return null;

  const facts = result
    ? measuredFacts(result).filter(({ label }) => label !== 'Grade' && label !== 'Rate')
    : [
        { label: 'In flight', value: formatCount(run.trace.totals?.in_flight ?? 0) },
        { label: 'Errors', value: describeErrors(totals) },
      ];
  const tables = (result ? resultTables(result) : []).map((table) => (
    <Table key={table.title} table={table} />
  ));
  const thresholds = tables.splice(0, result?.thresholds.length ? 1 : 0);
  const hasFault = findingsOf(run).some(({ severity }) => severity === 'error');
  return (
    <section className="measures" aria-label="Measures" data-after-findings={hasFault}>
      {totals.throughput.total_requests > 0 && (
        <Facts look="figures" facts={keyFigures(totals, result?.grade)} />
      )}
      {result?.notes.map((note) => (
        <p key={note}>
          <Prose text={note} />
        </p>
      ))}
      {thresholds}
      <Suspense>
        <RunCharts key={run.id} run={charted} live={run.status === 'running'} />
      </Suspense>
      <Facts look="facts" facts={facts} />
      {tables}
    </section>
  );
}

export function Facts({ look, facts }: { look: 'figures' | 'facts'; facts: Fact[] }): ReactNode {
  return (
    <dl className={look}>
      {facts.map(({ label, value, tone }) => (
        <div key={label}>
          <dt className="muted">{label}</dt>
          <dd data-tone={tone}>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Table({ table: { title, columns, rows } }: { table: TextTable }): ReactNode {
  const lines = rows.map((row, position) => ({ ...row, position }));
  return (
    <table>
      <caption className="section-title">{title}</caption>
      <thead>
        <tr>
          {columns.map(({ name, numeric }) => (
            <th key={name} className="muted" data-numeric={numeric}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {lines.map(({ cells, tone, position }) => (
          <tr key={position}>
            {columns.map(({ name, numeric }, index) => (
              <td key={name} data-numeric={numeric} data-tone={index === cells.length - 1 ? tone : undefined}>
                {cells[index]}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
