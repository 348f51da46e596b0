import type { CheckRequest } from './check.ts';
import type { LoadRequest, ProbeRequest } from './jobs.ts';
import type { RunResult } from './run-result.ts';
import type { Frame } from './timeline.ts';

/** `error` could not run. `interrupted` was stopped by the user, or its process died. */
export const RUN_STATUSES = ['running', 'passed', 'failed', 'error', 'interrupted'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export interface RunSummary {
  id: string;
  started_at: string;
  status: RunStatus;
  scenario: string;
  /** The command or URL as one line, with no secret. */
  server: string;
  /** The tools that it called, or until it has ended those that it was given. */
  tool?: string;
  /** The verdict in one sentence, once there is one. */
  summary?: string;
  duration_secs?: number;
}

export interface StoredRun extends RunSummary {
  /** As given, with each secret replaced by `[redacted]`. */
  request: ProbeRequest | LoadRequest | CheckRequest;
  frames: Frame[];
  result?: RunResult;
}

/** `runs` are new, or take the place of those with their ids. */
export interface RunChanges {
  runs: RunSummary[];
  deleted: string[];
}

export const REPORT_FORMATS = ['markdown', 'html', 'json', 'junit', 'prometheus', 'terminal'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

/** `fileName` is the report's name in a run's folder. The terminal summary is only printed. */
export const REPORTS: Record<ReportFormat, { label: string; extension: string; fileName?: string }> = {
  markdown: { label: 'Markdown', extension: 'md', fileName: 'report.md' },
  html: { label: 'HTML', extension: 'html', fileName: 'report.html' },
  json: { label: 'JSON', extension: 'json', fileName: 'metrics.json' },
  junit: { label: 'JUnit', extension: 'xml', fileName: 'junit.xml' },
  prometheus: { label: 'Prometheus', extension: 'prom', fileName: 'metrics.prom' },
  terminal: { label: 'Text', extension: 'txt' },
};

export function statusOf({ passed, error }: RunResult): RunStatus {
  if (error) return error.code === 'interrupted' ? 'interrupted' : 'error';
  return passed ? 'passed' : 'failed';
}
