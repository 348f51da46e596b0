import {
  CONTRACT_SEVERITIES,
  type ContractFinding,
  type ContractReview,
  type ContractRules,
} from '../../shared/contract.ts';

const NO_RULES: ContractRules = { levels: {}, accept: [] };

export function applyRules(
  raw: ContractFinding[],
  { levels, accept }: ContractRules = NO_RULES,
): ContractReview {
  const keyOf = (kind: string, tool: string, path?: string): string => JSON.stringify([kind, tool, path]);
  const acceptedKeys = new Set(accept.map(({ kind, tool, path }) => keyOf(kind, tool, path)));
  const review: ContractReview = { findings: [], accepted: [] };
  for (const finding of raw) {
    const { kind, tool, path } = finding;
    const severity = levels[kind] ?? finding.severity;
    if (severity === 'off') continue;
    const accepted = acceptedKeys.has(keyOf(kind, tool, path)) || acceptedKeys.has(keyOf(kind, tool));
    review[accepted ? 'accepted' : 'findings'].push({ ...finding, severity });
  }
  const rank = ({ severity }: ContractFinding): number => CONTRACT_SEVERITIES.indexOf(severity);
  review.findings.sort((a, b) => rank(a) - rank(b));
  return review;
}
