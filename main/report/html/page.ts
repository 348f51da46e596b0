import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { PRODUCT_NAME, PRODUCT_VERSION } from '../../../shared/package.ts';
import type { RunResult } from '../../../shared/run-result.ts';
import { packagePath } from '../../package-path.ts';
import { Markup, markup } from '../markup.ts';
import { verdictLabel } from '../result-facts.ts';
import { type ChartGroup, chartsOf } from './charts.ts';
import { findingsSection } from './findings.ts';
import { chartSections, header, measuresSection, runSection, tableSections } from './sections.ts';

const UPLOT_STYLE = fileURLToPath(import.meta.resolve('uplot/dist/uPlot.min.css'));
const UPLOT_SCRIPT = fileURLToPath(import.meta.resolve('uplot/dist/uPlot.iife.min.js'));

/** One file that needs no network. Its policy allows only its own script and styles, by their hashes. */
export async function renderHtml(result: RunResult): Promise<string> {
  const charts = chartsOf(result);
  const [style, script] = await Promise.all([
    joinFiles(UPLOT_STYLE, packagePath('resources', 'tokens.css'), asset('report.css')),
    charts.length > 0 ? joinFiles(UPLOT_SCRIPT, asset('charts.js')) : '',
  ]);
  const policy = `default-src 'none'; style-src ${hashOf(style)}; script-src ${hashOf(script)}; base-uri 'none'; form-action 'none'`;
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(policy)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${verdictLabel(result)}: ${result.summary}</title>
<style>${new Markup(style)}</style>
</head>
<body>
<main>
${header(result)}
${evidence(result, charts)}
<div class="columns">${measuresSection(result)}${runSection(result)}</div>
<footer>Made by ${PRODUCT_NAME} ${PRODUCT_VERSION}</footer>
</main>
${script && markup`<script>${new Markup(script)}</script>`}
</body>
</html>
`.source;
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

function asset(name: string): string {
  return packagePath('resources', 'report', name);
}

/** A browser hashes the text after it has made every line ending a line feed. */
async function joinFiles(...files: string[]): Promise<string> {
  const texts = await Promise.all(files.map((file) => readFile(file, 'utf8')));
  return texts.join('\n').replaceAll('\r\n', '\n');
}

function hashOf(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}
