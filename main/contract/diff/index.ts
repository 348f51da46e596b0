import { type Contract, type ContractFinding, namedTools, type RuleInfo } from '../../../shared/contract.ts';

export const DIFF_RULES: readonly RuleInfo[] = [
  { id: 'tool-removed', severity: 'breaking', purpose: 'A tool is gone.' },
  { id: 'tool-added', severity: 'changed', purpose: 'A tool is new.' },
];

/** Every change from one contract to the next, in a stable order. */
export function diffContracts(before: Contract, after: Contract): ContractFinding[] {
  const only = (here: Contract, there: Contract): string[] => {
    const known = new Set(namedTools(there).map(({ name }) => name));
    return namedTools(here).flatMap(({ name }) => (known.has(name) ? [] : [name]));
  };
  return [
    ...only(before, after).map(
      (tool): ContractFinding => ({
        severity: 'breaking',
        kind: 'tool-removed',
        tool,
        detail: 'The tool was removed.',
        path: '',
      }),
    ),
    ...only(after, before).map(
      (tool): ContractFinding => ({
        severity: 'changed',
        kind: 'tool-added',
        tool,
        detail: 'The tool is new.',
        path: '',
      }),
    ),
  ];
}
