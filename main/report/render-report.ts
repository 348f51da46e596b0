import type { RunResult } from '../../shared/run-result.ts';
import type { ReportFormat } from '../../shared/runs.ts';
import { renderMarkdown } from './markdown.ts';
import { renderTerminal } from './terminal.ts';

const RENDERERS: Record<ReportFormat, (result: RunResult) => string> = {
  markdown: renderMarkdown,
  json: renderJson,
  terminal: (result) => renderTerminal(result, { color: false, columns: 100 }),
};

export function renderReport(result: RunResult, format: ReportFormat): string {
  return RENDERERS[format](result);
}

export function renderJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
