import { PROBE_DEFAULTS } from '../../../../shared/defaults.ts';
import type { Lab } from '../../lab.ts';

const MOST_TIMES = 5;

/** A user who raises the hang threshold has a slow server or machine, which needs longer for as many calls. */
export function stretched({ request }: Lab, ms: number): number {
  return ms * Math.min(MOST_TIMES, Math.max(1, request.hangThresholdMs / PROBE_DEFAULTS.hangThresholdMs));
}
