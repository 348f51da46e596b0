import { fileURLToPath } from 'node:url';
import type { ChartGroup } from '../../../shared/charts.ts';
import type { RunResult } from '../../../shared/run-result.ts';
import { type Markup, markup } from '../markup.ts';
import { verdictLabel } from '../result-facts.ts';
import { chartsOf } from './charts.ts';
import { findingsSection } from './findings.ts';
import { asset, framePage } from './frame.ts';
import { chartSections, header, measuresSection, runSection, tableSections } from './sections.ts';

const UPLOT_STYLE = fileURLToPath(import.meta.resolve('uplot/dist/uPlot.min.css'));
const UPLOT_SCRIPT = fileURLToPath(import.meta.resolve('uplot/dist/uPlot.iife.min.js'));

export function renderHtml(result: RunResult): Promise<string> {
  const charts = chartsOf(result);
  return framePage({
    title: `${verdictLabel(result)}: ${result.summary}`,
    styles: [UPLOT_STYLE, asset('charts.css')],
    scripts: charts.length > 0 ? [UPLOT_SCRIPT, asset('charts.js'), asset('page.js')] : [],
    body: markup`${header(result)}
${evidence(result, charts)}
<div class="columns">${measuresSection(result)}${runSection(result)}</div>`,
  });
}

/** What decided the verdict comes first. For a held load the charts are next, and otherwise the tables. */
function evidence(result: RunResult, groups: ChartGroup[]): (Markup | undefined)[] {
  const findings = findingsSection(result.findings);
  const tables = tableSections(result);
  const charts = chartSections(groups);
  if (result.grade === undefined) return [findings, ...tables, ...charts];
  const thresholds = tables.splice(0, result.thresholds.length > 0 ? 1 : 0);
  return result.findings.some(({ severity }) => severity === 'error')
    ? [findings, ...thresholds, ...charts, ...tables]
    : [...thresholds, ...charts, findings, ...tables];
}
