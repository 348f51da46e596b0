import { type ContractSeverity, reaches } from '../../shared/contract.ts';
import type { LintClient } from '../../shared/lint-clients.ts';
import { renderLint } from '../report/contract-findings.ts';
import { readContract, readRules } from '../workbench/contracts/files.ts';
import { lint } from '../workbench/contracts/lint.ts';
import { EXIT } from './exit-codes.ts';
import { type FindingFlags, printFindings } from './print-findings.ts';
import { refuseToOverwrite } from './refuse-to-overwrite.ts';

interface LintFlags extends FindingFlags {
  failOn?: ContractSeverity;
  client?: LintClient[];
}

export async function runLint(file: string, flags: LintFlags): Promise<number> {
  await refuseToOverwrite(flags.out, [file, flags.rules]);
  const review = lint(await readContract(file), await readRules(flags.rules), flags.client);
  await printFindings(review.findings, flags, (screen) => renderLint(review, screen));
  return flags.failOn && reaches(review.findings, flags.failOn) ? EXIT.failed : EXIT.passed;
}
