import type { ErrorReport } from '../../../shared/error-report.ts';
import { countOf } from '../../../shared/wording.ts';

/** For Node's own files, modules yet to be loaded, and connections that are being turned away. */
const RESERVED_DESCRIPTORS = 64;

interface Report {
  userLimits?: { open_files?: { soft: number | 'unlimited' } };
}

/** At the limit the system drops new connections and Node says nothing, so they are counted against it. */
export function connectionCapacity(): number {
  const limit = (process.report.getReport() as Report).userLimits?.open_files?.soft;
  return typeof limit === 'number' ? Math.max(0, limit - RESERVED_DESCRIPTORS) : Number.POSITIVE_INFINITY;
}

export function capacityProblem(capacity: number, consequence: string): ErrorReport {
  return {
    code: 'limit-exceeded',
    message: `The limit on open file descriptors leaves room for ${countOf(capacity, 'connection')}, ${consequence}.`,
    hint: 'Each open stream takes a descriptor. Raise the limit with "ulimit -n", or use fewer --servers.',
  };
}
