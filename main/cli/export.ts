import { extname } from 'node:path';
import { REPORT_FORMATS, REPORTS, type ReportFormat } from '../../shared/runs.ts';
import { Workbench } from '../workbench/workbench.ts';
import { writeOutput } from '../write-file.ts';

interface ExportFlags {
  format?: ReportFormat;
  out?: string;
  json?: boolean;
}

export async function exportRun(run: string, { format, out, json }: ExportFlags): Promise<void> {
  const workbench = new Workbench();
  const chosen = format ?? (json ? 'json' : formatOf(out));
  const report = await workbench.exportRun(run, chosen).finally(() => workbench.close());
  await writeOutput(out, report);
}

function formatOf(file = ''): ReportFormat {
  const extension = extname(file).slice(1).toLowerCase();
  return REPORT_FORMATS.find((format) => REPORTS[format].extension === extension) ?? 'markdown';
}
