import { reaches } from '../../shared/contract.ts';
import { renderDiff } from '../report/contract-findings.ts';
import { diff } from '../workbench/contracts/diff.ts';
import { readContract, readRules } from '../workbench/contracts/files.ts';
import { EXIT } from './exit-codes.ts';
import { type FindingFlags, printFindings } from './print-findings.ts';
import { refuseToOverwrite } from './refuse-to-overwrite.ts';

export async function runDiff(before: string, after: string, flags: FindingFlags): Promise<number> {
  await refuseToOverwrite(flags.out, [before, after, flags.rules]);
  const review = diff(await readContract(before), await readContract(after), await readRules(flags.rules));
  await printFindings(review.findings, flags, (screen) => renderDiff(review, screen));
  return reaches(review.findings, 'breaking') ? EXIT.failed : EXIT.passed;
}
