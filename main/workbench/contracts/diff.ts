import type { Contract, ContractReview, ContractRules } from '../../../shared/contract.ts';
import { applyRules } from '../../contract/apply-rules.ts';
import { diffContracts } from '../../contract/diff/index.ts';

export function diff(before: Contract, after: Contract, rules?: ContractRules): ContractReview {
  return applyRules(diffContracts(before, after), rules);
}
