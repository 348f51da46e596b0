export const PROBE_DEFAULTS = {
  tool: 'echo',
  concurrent: 5,
  hangThresholdMs: 2_000,
  gracePeriodMs: 5_000,
} as const;

/** Above the 40 threads that Python's servers share, and the usual connection pools. */
export const CHECK_CONCURRENT = 50;

export const STARTUP_TIMEOUT_MS = 10_000;

export const MAX_CONCURRENT = 10_000;
export const MAX_WAIT_MS = 24 * 60 * 60 * 1_000;
