import { extname } from 'node:path';
import { type ContractReportFormat, contractReport } from '../workbench/contract-report.ts';
import { writeOutput } from '../write-file.ts';
import { refuseToOverwrite } from './refuse-to-overwrite.ts';

interface ReportFlags {
  golden?: string;
  rules?: string;
  format?: ContractReportFormat;
  out?: string;
  json?: boolean;
}

const BY_EXTENSION: Record<string, ContractReportFormat> = {
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.json': 'json',
};

export async function runReport(
  first: string,
  second: string | undefined,
  { format, out, json, ...files }: ReportFlags,
): Promise<void> {
  await refuseToOverwrite(out, [first, second, files.golden, files.rules]);
  const contracts = second === undefined ? { current: first } : { old: first, current: second };
  const chosen = json ? 'json' : (format ?? BY_EXTENSION[extname(out ?? '').toLowerCase()] ?? 'html');
  const report = await contractReport({ ...files, ...contracts }, chosen);
  await writeOutput(out, report);
  if (json && out !== undefined && out !== '-') process.stdout.write(report);
}
