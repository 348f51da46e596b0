import type { CheckReport } from './check.ts';
import { describeLevel, type Fact, formatCount, formatErrorRate, formatLatency } from './measures.ts';
import type { OperationSummary, PhaseSummary, TallySummary } from './metrics.ts';
import type { RunResult, Table } from './run-result.ts';
import { formatRate } from './wording.ts';

/** A table that is ready to show: every row has a cell of text for each column. */
export interface TextTable {
  title: string;
  columns: { name: string; numeric: boolean }[];
  rows: { cells: string[]; tone?: Fact['tone'] }[];
}

const TALLY_PERCENTILES = ['p50', 'p95', 'p99', 'max'] as const;
const TALLY_COLUMNS = ['Calls', 'Errors', ...TALLY_PERCENTILES];

/** Every table that has something to say. */
export function resultTables({ thresholds, operations, phases, tables, check }: RunResult): TextTable[] {
  return [
    thresholdTable(thresholds),
    ...(check ? checkTables(check) : [operationTable(operations)]),
    phaseTable(phases),
    ...tables.map(scenarioTable),
  ].filter(({ rows }) => rows.length > 0);
}

function thresholdTable(thresholds: RunResult['thresholds']): TextTable {
  return {
    title: 'Thresholds',
    columns: columnsOf(['Threshold', 'Limit', 'Measured', 'Result']),
    rows: thresholds.map(({ metric, expected, actual, met }) => ({
      cells: [metric, expected, actual, met ? 'met' : 'missed'],
      tone: met ? 'good' : 'bad',
    })),
  };
}

function checkTables({ experiments, tools }: CheckReport): TextTable[] {
  return [
    {
      title: 'Experiments',
      columns: columnsOf(['Experiment', 'Tries', 'Result'], ['Calls']),
      rows: experiments.map(({ name, title, status, note, calls }) => ({
        cells: [name, title, note ? `${status}: ${note}` : status, formatCount(calls)],
      })),
    },
    {
      title: 'Tools',
      columns: columnsOf(['Tool', 'Result', 'Arguments']),
      rows: tools.map(({ name, status, args, reply }) => ({
        cells: [name, reply ? `${status}: ${reply}` : status, JSON.stringify(args) ?? ''],
        tone: status === 'faulty' ? 'bad' : undefined,
      })),
    },
  ];
}

/** A lone operation would repeat the totals, and raw requests are for their scenario's own table to explain. */
function operationTable(operations: OperationSummary[]): TextTable {
  const shown = operations.length > 1 ? operations.filter(({ kind }) => kind !== 'request') : [];
  return {
    title: 'Operations',
    columns: columnsOf(['Operation'], TALLY_COLUMNS),
    rows: shown.map(({ kind, name, ...tally }) => ({
      cells: [kind === 'tool' ? name : `${kind} ${name}`, ...tallyCells(tally)],
    })),
  };
}

function phaseTable(phases: PhaseSummary[]): TextTable {
  return {
    title: 'Phases',
    columns: columnsOf(['Phase'], ['Successes/s', ...TALLY_COLUMNS]),
    rows: phases.map((phase) => ({
      cells: [phaseLabel(phase), formatRate(phase.requests_per_sec), ...tallyCells(phase)],
    })),
  };
}

/** A step that is named for its level needs it only once. */
function phaseLabel(phase: PhaseSummary): string {
  const level = describeLevel(phase);
  return level && phase.name !== level ? `${phase.name} (${level})` : phase.name;
}

function scenarioTable({ title, columns, rows }: Table): TextTable {
  return {
    title,
    columns: columns.map((name, index) => ({
      name,
      numeric: rows.some((row) => typeof row[index] === 'number'),
    })),
    rows: rows.map((row) => ({
      cells: columns.map((_, index) => {
        const cell = row[index] ?? '';
        return typeof cell === 'number' ? formatCount(cell) : cell;
      }),
    })),
  };
}

function tallyCells({ total_requests, successful_requests, latency_ms }: TallySummary): string[] {
  return [
    formatCount(total_requests),
    formatErrorRate(total_requests - successful_requests, total_requests),
    ...TALLY_PERCENTILES.map((percentile) => formatLatency(latency_ms, percentile)),
  ];
}

function columnsOf(words: string[], numbers: string[] = []): TextTable['columns'] {
  return [...words, ...numbers].map((name, index) => ({ name, numeric: index >= words.length }));
}
