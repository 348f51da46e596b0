import type { ChartGroup } from '../../../shared/charts.ts';
import { type Fact, keyFigures, measuredFacts } from '../../../shared/measures.ts';
import { resultTables, type TextTable } from '../../../shared/result-tables.ts';
import type { RunResult } from '../../../shared/run-result.ts';
import { statusOf } from '../../../shared/runs.ts';
import { type Markup, markup } from '../markup.ts';
import { partialNote, runFacts, verdictLabel } from '../result-facts.ts';
import { bullets, hint, prose, stderrBlock } from './text.ts';

const TONES = {
  passed: 'good',
  failed: 'bad',
  error: 'bad',
  interrupted: 'warn',
  running: 'active',
} as const;

export function header(result: RunResult): Markup {
  const { error, server } = result;
  const partial = partialNote(result);
  const context = [server.name ?? server.command, measuredFacts(result)[0]?.value].join(' · ');
  return markup`<header>
<p class="context"><span class="badge" data-tone="${TONES[statusOf(result)]}">${verdictLabel(result)}</span> ${context}</p>
<h1>${prose(result.summary)}</h1>
${partial && markup`<p>${partial}</p>`}
${error && [stderrBlock(error.stderr, true), hint(error.hint)]}
${result.throughput.total_requests > 0 && factList('figures', keyFigures(result, result.grade))}
${bullets(result.notes)}
</header>`;
}

export function tableSections(result: RunResult): Markup[] {
  return resultTables(result).map((table) => section(table.title, tableOf(table)));
}

/** Empty frames, which the page's script fills from their data. */
export function chartSections(groups: ChartGroup[]): Markup[] {
  return groups.map(({ title, ...group }) =>
    section(
      title,
      markup`<div class="charts" data-charts="${JSON.stringify(group)}"><noscript>The charts need JavaScript.</noscript></div>`,
    ),
  );
}

export function measuresSection(result: RunResult): Markup {
  return section('Measures', factList('facts', measuredFacts(result)));
}

export function runSection(result: RunResult): Markup {
  return section('Run', factList('facts', runFacts(result)));
}

export function section(title: string, body: Markup): Markup {
  return markup`<section aria-label="${title}"><h2>${title}</h2>${body}</section>\n`;
}

export function factList(look: 'figures' | 'facts', facts: Fact[]): Markup {
  const items = facts.map(
    ({ label, value, tone, code }) =>
      markup`<div><dt>${label}</dt><dd${toneOf(tone)}>${code ? markup`<code>${value}</code>` : value}</dd></div>`,
  );
  return markup`<dl class="${look}">${items}</dl>`;
}

function tableOf({ columns, rows }: TextTable): Markup {
  const align = (index: number): Markup | undefined =>
    columns[index]?.numeric ? markup` class="numeric"` : undefined;
  const head = columns.map(({ name }, index) => markup`<th scope="col"${align(index)}>${name}</th>`);
  const body = rows.map(({ cells, tone }) => {
    const last = cells.length - 1;
    return markup`<tr>${cells.map((cell, index) => markup`<td${align(index)}${index === last && toneOf(tone)}>${cell}</td>`)}</tr>\n`;
  });
  return markup`<div class="table"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

function toneOf(tone: Fact['tone']): Markup | undefined {
  return tone && markup` data-tone="${tone}"`;
}
