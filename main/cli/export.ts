import { writeFile } from 'node:fs/promises';
import { messageOf, WorkbenchError } from '../../shared/errors.ts';
import type { ReportFormat } from '../../shared/runs.ts';
import { Workbench } from '../workbench/workbench.ts';

interface ExportFlags {
  format?: ReportFormat;
  out?: string;
  json?: boolean;
}

export async function exportRun(run: string, { format, out, json }: ExportFlags): Promise<void> {
  const workbench = new Workbench();
  const chosen = format ?? (json || out?.endsWith('.json') ? 'json' : 'markdown');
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
