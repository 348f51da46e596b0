import { realpath } from 'node:fs/promises';
import type { ContractFinding } from '../../shared/contract.ts';
import { badUsage } from '../../shared/errors.ts';
import { renderJson } from '../report/render-report.ts';
import type { Screen } from '../report/terminal-style.ts';
import { writeOutput } from '../write-file.ts';
import { screenOf } from './output.ts';

/** The flags that `diff` and `lint` share. */
export interface FindingFlags {
  rules?: string;
  out?: string;
  json?: boolean;
}

const FILE_SCREEN: Screen = { color: false, columns: 100 };

export async function refuseToOverwrite(contracts: string[], { out, rules }: FindingFlags): Promise<void> {
  const [written, ...read] = await Promise.all(
    [out, rules, ...contracts].map((file) => file && realpath(file).catch(() => undefined)),
  );
  if (written && read.includes(written)) {
    throw badUsage(`--out would replace ${out}, which this command reads.`, 'Give --out another file.');
  }
}

export function printFindings(
  findings: ContractFinding[],
  { out, json }: FindingFlags,
  render: (screen: Screen) => string,
): Promise<void> {
  return writeOutput(
    out,
    json ? renderJson(findings) : render(out === undefined ? screenOf(process.stdout) : FILE_SCREEN),
  );
}
