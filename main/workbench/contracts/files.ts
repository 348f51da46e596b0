import type { ContractRules } from '../../../shared/contract.ts';

export { readContract } from '../../contract/read-contract.ts';
export { renderContract, writeContract } from '../../contract/write-contract.ts';

/** One file serves both `diff` and `lint`. No file means no rules. */
export async function readRules(file: string | undefined): Promise<ContractRules | undefined> {
  return file === undefined ? undefined : (await import('../../contract/rules-file.ts')).readRulesFile(file);
}
