import { renderComparison } from '../report/comparison.ts';
import { compare } from '../workbench/compare.ts';
import { Workbench } from '../workbench/workbench.ts';
import { EXIT } from './exit-codes.ts';
import { printJson } from './output.ts';

interface CompareFlags {
  maxP99RegressionPct: number;
  maxErrorRateRegressionPp: number;
  allowDeadlockIncrease?: boolean;
  format: 'markdown' | 'json';
  json?: boolean;
}

export async function runCompare(
  baseline: string,
  current: string,
  { format, json, allowDeadlockIncrease = false, ...limits }: CompareFlags,
): Promise<number> {
  const workbench = new Workbench();
  const comparison = await compare(workbench, baseline, current, {
    ...limits,
    allowDeadlockIncrease,
  }).finally(() => workbench.close());
  if (json || format === 'json') printJson(comparison);
  else process.stdout.write(renderComparison(comparison));
  return comparison.has_regression ? EXIT.failed : EXIT.passed;
}
