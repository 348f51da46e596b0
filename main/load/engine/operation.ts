import type { ErrorCategory, OperationSummary } from '../../../shared/metrics.ts';
import type { Call } from './call.ts';
import type { Tally } from './tally.ts';

/** A tool, resource or prompt, with the numbers of all calls to it. */
export interface Operation {
  readonly kind: OperationSummary['kind'];
  readonly name: string;
  readonly tally: Tally;
  /** Has the last word on an answered call: the category that it fails under, or nothing for a success. */
  judge: ((call: Call) => ErrorCategory | undefined) | undefined;
}
