import type { Job } from '../../../../shared/jobs.ts';
import { lint } from '../../contracts/lint.ts';
import { entriesOf } from './entries.ts';

export const lintJob: Job<'lint'> = async (contract) => ({ ...lint(contract), entries: entriesOf(contract) });
