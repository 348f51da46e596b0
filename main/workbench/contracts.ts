import type { Contract, ContractReview, ContractRules, LintReview } from '../../shared/contract.ts';
import type { JobRunner } from '../../shared/jobs.ts';
import type { LintClient } from '../../shared/lint-clients.ts';
import { type TargetInput, targetSchema } from '../../shared/target.ts';
import { applyRules } from '../contract/apply-rules.ts';
import { DIFF_RULES, diffContracts } from '../contract/diff/index.ts';
import { lintContract } from '../contract/lint/index.ts';
import { LINT_RULES } from '../contract/lint/rules.ts';
import { readRulesFile } from '../contract/rules-file.ts';
import { runJobInProcess } from './jobs.ts';
import { validate } from './validate.ts';

export { readContract } from '../contract/read-contract.ts';
export { renderContract, writeContract } from '../contract/write-contract.ts';

interface SnapshotOptions {
  signal?: AbortSignal;
  runJob?: JobRunner;
}

/** Lists all that a server offers, and calls none of it. */
export async function snapshot(
  target: TargetInput,
  { signal = new AbortController().signal, runJob = runJobInProcess }: SnapshotOptions = {},
): Promise<Contract> {
  return runJob('snapshot', validate(targetSchema, target), () => {}, signal);
}

/** One file serves both `diff` and `lint`. No file means no rules. */
export async function readRules(file: string | undefined): Promise<ContractRules | undefined> {
  const ruleIds = [...DIFF_RULES, ...LINT_RULES].map(({ id }) => id);
  return file === undefined ? undefined : readRulesFile(file, ruleIds);
}

export function diff(before: Contract, after: Contract, rules?: ContractRules): ContractReview {
  return applyRules(diffContracts(before, after), rules);
}

export function lint(contract: Contract, rules?: ContractRules, clients?: readonly LintClient[]): LintReview {
  const { findings, costs } = lintContract(contract, clients);
  return { ...applyRules(findings, rules), costs };
}
