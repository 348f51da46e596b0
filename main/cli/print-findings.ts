import type { ContractFinding } from '../../shared/contract.ts';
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
