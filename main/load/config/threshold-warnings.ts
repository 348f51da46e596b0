import { nearNames } from '../../../shared/near-names.ts';
import { type Thresholds, thresholdsSchema } from '../../../shared/thresholds.ts';
import type { KeyPath, Problem } from './problem.ts';

const NAMING_KEYS = ['tool', 'name', 'resource', 'prompt'];
/** The tables that take any key. */
const OPEN_TABLES = ['args', 'env', 'headers_from_env'];

interface Entry {
  path: KeyPath;
  key: string;
  value: unknown;
}

/** Thresholds that are valid as written, but will not do what was probably meant. */
export function thresholdWarnings(config: {
  server?: unknown;
  scenario: unknown;
  thresholds: Thresholds;
}): Problem[] {
  const scenario = entriesOf(config.scenario, ['scenario']);
  const problems = [
    ...uncalledTools(scenario, config.thresholds),
    ...[...entriesOf(config.server, ['server']), ...scenario].flatMap(strayThresholds),
  ];
  return problems.map((problem) => ({ ...problem, warning: true }));
}

function uncalledTools(scenario: Entry[], { tool_slos }: Thresholds): Problem[] {
  const called = scenario.filter(({ key }) => NAMING_KEYS.includes(key)).map(({ value }) => String(value));
  return tool_slos.flatMap(({ tool }, index) => {
    if (called.length === 0 || called.includes(tool)) return [];
    const [near] = nearNames(tool, called);
    const message = `is not called by the scenario, so this limit will fail${near ? `. Did you mean "${near}"?` : ''}`;
    return [{ path: ['thresholds', 'tool_slos', index, 'tool'], message }];
  });
}

/** With the `[thresholds]` line forgotten, they fall into the table above. */
function strayThresholds({ path, key, value }: Entry): Problem[] {
  if (!OPEN_TABLES.includes(key)) return [];
  return Object.keys(value as object)
    .filter((name) => Object.hasOwn(thresholdsSchema.shape, name))
    .map((name) => ({
      path: [...path, name],
      message: 'is passed to the server. If it is meant as a limit, it belongs in [thresholds]',
    }));
}

function entriesOf(table: unknown, at: KeyPath): Entry[] {
  if (typeof table !== 'object' || table === null) return [];
  return Object.entries(table).flatMap(([key, value]) => {
    const path = [...at, Array.isArray(table) ? Number(key) : key];
    return [{ path, key, value }, ...(OPEN_TABLES.includes(key) ? [] : entriesOf(value, path))];
  });
}
