import { type Comparison, describeChange, type MetricChange } from '../../shared/comparison.ts';
import { alignedTable, type Column } from './comparison-table.ts';
import { code, text } from './markdown-text.ts';
import { STATUS_LABELS } from './result-facts.ts';

const COLUMNS: Column<MetricChange>[] = [
  { title: 'Metric', cell: ({ metric }) => metric },
  { title: 'Baseline', cell: ({ baseline }) => baseline, numeric: true },
  { title: 'Current', cell: ({ current }) => current, numeric: true },
  { title: 'Change', cell: describeChange, numeric: true },
  { title: 'Limit', cell: ({ limit }) => limit, numeric: true },
  { title: 'Verdict', cell: verdictCell },
];

export function renderComparison(comparison: Comparison): string {
  const { has_regression, summary, scenario, baseline_run_id, current_run_id, metrics, notes } = comparison;
  const sections = [
    `# ${STATUS_LABELS[has_regression ? 'failed' : 'passed']}: ${text(summary)}`,
    `Run ${code(current_run_id)} of ${code(scenario)}, against ${code(baseline_run_id)}.`,
    alignedTable(COLUMNS, metrics),
    notes.map((note) => `- ${text(note)}`).join('\n'),
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function verdictCell({ direction, limit, within_noise }: MetricChange): string | undefined {
  const words = { regressed: limit ? '**regressed**' : 'worse', improved: 'better', neutral: undefined };
  return within_noise ? `${words[direction]}, within noise` : words[direction];
}
