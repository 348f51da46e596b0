import type { Contract, ContractFinding, ToolCost } from '../../../shared/contract.ts';
import { isObject } from '../../../shared/json.ts';
import { DEFAULT_LINT_CLIENTS, type LintClient } from '../../../shared/lint-clients.ts';
import { countRefusals, instructionRefusals, toolRefusals } from './client-rules.ts';
import { CLIENT_LIMITS } from './clients.ts';
import { confusableTools } from './confusable.ts';
import { entryProblems, LISTS, type ListName, labelOf } from './entries.ts';
import { hygieneProblems } from './hygiene.ts';
import { type LintedTool, lintedTool } from './linted-tool.ts';
import { TextScanner } from './model-text.ts';
import { LINT_RULES, type Problem } from './rules.ts';
import { tokensOf, toolCostProblems, totalCostProblems } from './token-cost.ts';
import { schemaProblems } from './validity.ts';

const SEVERITIES = Object.fromEntries(LINT_RULES.map(({ id, severity }) => [id, severity])) as Record<
  Problem['kind'],
  ContractFinding['severity']
>;

/** Every finding in the order of the contract, and what each tool costs, the dearest first. */
export function lintContract(
  contract: Contract,
  clientIds: readonly LintClient[] = DEFAULT_LINT_CLIENTS,
): { findings: ContractFinding[]; costs: ToolCost[] } {
  const clients = [...new Set(clientIds)].map((id) => CLIENT_LIMITS[id]);
  const scanner = new TextScanner();
  const findings = new Map<string, ContractFinding>();
  const report = (tool: string, problems: Problem[]): void => {
    for (const { kind, detail, path = '' } of problems) {
      // The branches of a union may each have the same fault.
      findings.set([tool, kind, path, detail].join('\0'), {
        severity: SEVERITIES[kind],
        kind,
        tool,
        detail,
        path,
      });
    }
  };

  const tools: LintedTool[] = [];
  for (const list of Object.keys(LISTS) as ListName[]) {
    const labels = new Set<string>();
    for (const [index, entry] of (contract[list] ?? []).entries()) {
      const label = labelOf(entry, list, index);
      report(label, entryProblems(entry, list));
      if (labels.has(label) && (list === 'tools' || list === 'prompts')) {
        const detail = `Another ${LISTS[list].noun} has this name, so only one of them can be used.`;
        report(label, [{ kind: 'duplicate-name', detail }]);
      }
      labels.add(label);
      if (!isObject(entry)) continue;
      if (list === 'tools') tools.push(lintedTool(entry, label));
      else report(label, scanner.problemsIn(entry));
    }
  }

  const confusable = confusableTools(tools);
  const costs = tools.map((tool): ToolCost => {
    const tokens = tokensOf(tool);
    report(tool.name, [
      ...schemaProblems(tool),
      ...scanner.problemsIn(tool.entry, tool),
      ...hygieneProblems(tool),
      ...(confusable.get(tool) ?? []),
      ...toolCostProblems(tokens),
      ...toolRefusals(tool, clients),
    ]);
    return { tool: tool.name, tokens };
  });
  const { instructions } = contract;
  report('(instructions)', [
    ...scanner.problemsIn({ instructions }),
    ...instructionRefusals(instructions, clients),
  ]);
  report('(server)', [...totalCostProblems(costs), ...countRefusals(contract.tools.length, clients)]);
  return { findings: [...findings.values()], costs: costs.sort((a, b) => b.tokens - a.tokens) };
}
