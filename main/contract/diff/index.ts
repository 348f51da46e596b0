import { CONTRACT_SEVERITIES, type Contract, type ContractFinding } from '../../../shared/contract.ts';
import { diffInstructions, diffListings } from './listings.ts';
import { diffTools } from './tools.ts';

export { DIFF_RULES } from './rules.ts';

/** The same in every locale. */
const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

function compareFindings(a: ContractFinding, b: ContractFinding): number {
  return (
    CONTRACT_SEVERITIES.indexOf(a.severity) - CONTRACT_SEVERITIES.indexOf(b.severity) ||
    compareText(a.tool, b.tool) ||
    compareText(a.path, b.path) ||
    compareText(a.kind, b.kind) ||
    compareText(a.detail, b.detail)
  );
}

/** Every change from one contract to the next: the gravest first, then by tool and path. */
export function diffContracts(before: Contract, after: Contract): ContractFinding[] {
  const others = before.inputsOnly || after.inputsOnly ? [] : [diffListings, diffInstructions];
  return [diffTools, ...others]
    .flatMap((diff) => diff(before, after))
    .sort(compareFindings)
    .filter(
      (finding, index, sorted) => !index || compareFindings(finding, sorted[index - 1] as ContractFinding),
    );
}
