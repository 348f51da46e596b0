import type { Contract, ContractRules, LintReview } from '../../../shared/contract.ts';
import type { LintClient } from '../../../shared/lint-clients.ts';
import { applyRules } from '../../contract/apply-rules.ts';
import { lintContract } from '../../contract/lint/index.ts';

export function lint(contract: Contract, rules?: ContractRules, clients?: readonly LintClient[]): LintReview {
  const { findings, costs } = lintContract(contract, clients);
  return { ...applyRules(findings, rules), costs };
}
