import { type Contract, type ContractFinding, namedTools, type RuleInfo } from '../../../shared/contract.ts';

export const LINT_RULES: readonly RuleInfo[] = [
  { id: 'thin-description', severity: 'warning', purpose: 'A description is under 20 characters.' },
];

export function lintContract(contract: Contract): ContractFinding[] {
  return namedTools(contract)
    .filter(({ description }) => String(description ?? '').length < 20)
    .map(({ name }) => ({
      severity: 'warning',
      kind: 'thin-description',
      tool: name,
      detail: 'The description is under 20 characters.',
      path: '',
    }));
}
