import { nearNames } from '../../../shared/near-names.ts';
import type { Thresholds } from '../../../shared/thresholds.ts';
import type { Problem } from './problem.ts';

const NAMING_KEYS = ['tool', 'name', 'resource', 'prompt'];

/** A limit on a tool that is never called has no samples, and so fails the run. That is better heard before it. */
export function sloProblems({
  scenario,
  thresholds,
}: {
  scenario: unknown;
  thresholds: Thresholds;
}): Problem[] {
  const called = calledNames(scenario);
  return thresholds.tool_slos.flatMap(({ tool }, index) => {
    if (called.length === 0 || called.includes(tool)) return [];
    const [near] = nearNames(tool, called);
    const message = `is not called by the scenario, so this limit will fail${near ? `. Did you mean "${near}"?` : ''}`;
    return [{ path: ['thresholds', 'tool_slos', index, 'tool'], message, warning: true }];
  });
}

function calledNames(settings: unknown): string[] {
  if (typeof settings !== 'object' || settings === null) return [];
  return Object.entries(settings).flatMap(([key, value]) => {
    if (typeof value === 'string') return NAMING_KEYS.includes(key) ? [value] : [];
    return key === 'args' ? [] : calledNames(value);
  });
}
