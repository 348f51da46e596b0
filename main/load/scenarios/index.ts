import { deadlockProbe } from './deadlock-probe.ts';
import { pattern } from './pattern.ts';
import type { Scenario } from './scenario.ts';
import { sustained } from './sustained.ts';

/** The one table behind `run`, `list-scenarios`, `config-schema` and the reference page. */
export const SCENARIOS: readonly Scenario[] = [sustained, pattern, deadlockProbe];
