import { coldStart } from './cold-start.ts';
import { deadlockProbe } from './deadlock-probe.ts';
import { fuzzer } from './fuzzer.ts';
import { pattern } from './pattern.ts';
import { raceCheck } from './race-check.ts';
import { ramp } from './ramp.ts';
import type { Scenario } from './scenario.ts';
import { soak } from './soak.ts';
import { spike } from './spike.ts';
import { sustained } from './sustained.ts';
import { versionMatrix } from './version-matrix.ts';

/** The one table behind `run`, `list-scenarios`, `config-schema` and the reference page. */
export const SCENARIOS: readonly Scenario[] = [
  sustained,
  pattern,
  ramp,
  spike,
  soak,
  coldStart,
  deadlockProbe,
  raceCheck,
  fuzzer,
  versionMatrix,
];
