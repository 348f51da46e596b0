import { writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { messageOf, WorkbenchError } from '../../shared/errors.ts';
import { REPORT_FORMATS, REPORTS, type ReportFormat } from '../../shared/runs.ts';
import { Workbench } from '../workbench/workbench.ts';

interface ExportFlags {
  format?: ReportFormat;
  out?: string;
  json?: boolean;
}

export async function exportRun(run: string, { format, out, json }: ExportFlags): Promise<void> {
  const workbench = new Workbench();
  const chosen = format ?? (json ? 'json' : formatOf(out));
  const report = await workbench.exportRun(run, chosen).finally(() => workbench.close());
  if (out === undefined) return void process.stdout.write(report);
  await writeFile(out, report).catch((error: unknown) => {
    throw new WorkbenchError({
      code: 'cannot-write',
      message: `The report cannot be written: ${messageOf(error)}`,
      hint: 'Give --out a file in a folder that exists and that you can write to.',
    });
  });
}

function formatOf(file = ''): ReportFormat {
  const extension = extname(file).slice(1).toLowerCase();
  return REPORT_FORMATS.find((format) => REPORTS[format].extension === extension) ?? 'markdown';
}
