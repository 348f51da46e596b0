export type SimulatorRequest = unknown;
export type SimulatorEvent = unknown;
export type SimulatorSummary = unknown;
