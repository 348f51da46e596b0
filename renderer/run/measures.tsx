import './measures.css';
import type { ReactNode } from 'react';
import { describeErrors, type Fact, formatCount, keyFigures, measuredFacts } from '../../shared/measures.ts';
import { resultTables, type TextTable } from '../../shared/result-tables.ts';
import { Prose } from '../ui/prose.tsx';
import type { RunState } from './run-state.ts';

/** A load's numbers: those of its result, or until there is one those of its latest frame. */
export function Measures({ run }: { run: RunState }): ReactNode {
  const { result } = run;
  const totals = result ?? run.trace.totals;
  if (!totals) return null;
  const figures = totals.throughput.total_requests > 0 ? keyFigures(totals, result?.grade) : [];
  const facts = result
    ? measuredFacts(result).filter(({ label }) => label !== 'Grade' && label !== 'Rate')
    : [
        { label: 'In flight', value: formatCount(run.trace.totals?.in_flight ?? 0) },
        { label: 'Errors', value: describeErrors(totals) },
      ];
  return (
    <section className="measures" aria-label="Measures">
      <Facts look="figures" facts={figures} />
      <div className="measure-details">
        <Facts look="facts" facts={facts} />
        {result && resultTables(result).map((table) => <Table key={table.title} table={table} />)}
      </div>
      {result?.notes.map((note) => (
        <p key={note}>
          <Prose text={note} />
        </p>
      ))}
    </section>
  );
}

function Facts({ look, facts }: { look: 'figures' | 'facts'; facts: Fact[] }): ReactNode {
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
