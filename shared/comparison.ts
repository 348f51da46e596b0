export const REGRESSION_DEFAULTS = { maxP99RegressionPct: 10, maxErrorRateRegressionPp: 0.5 } as const;
