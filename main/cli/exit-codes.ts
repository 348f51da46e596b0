import type { RunResult } from '../../shared/run-result.ts';

export const EXIT = { passed: 0, failed: 1, couldNotRun: 2 } as const;

export function exitCodeFor({ passed, error }: RunResult): number {
  if (error) return EXIT.couldNotRun;
  return passed ? EXIT.passed : EXIT.failed;
}
