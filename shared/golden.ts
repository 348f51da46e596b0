export type GoldenRequest = unknown;
export type GoldenProgress = unknown;
export type GoldenResult = unknown;
