import type { ContractFinding, ContractSeverity, RuleInfo } from '../../../shared/contract.ts';

const RULES = {
  'tool-removed': ['breaking', 'A tool is gone.'],
  'tool-renamed': ['breaking', 'A tool is gone, and a new one is plainly the same tool.'],
  'tool-added': ['changed', 'A tool is new.'],
  'task-now-required': ['breaking', 'A tool can now only be called as a task.'],
  'read-only-lost': ['warning', 'A tool no longer declares readOnlyHint.'],
  'annotation-changed': ['changed', 'Other hints of a tool changed.'],
  'description-changed': [
    'changed',
    'The description of a tool, an argument, a prompt or a resource changed.',
  ],
  'description-shrank': ['warning', 'The description of a tool lost more than half its length.'],
  'suspicious-description': [
    'warning',
    'Text for the model gained injection-like words or invisible characters.',
  ],

  'arg-removed': ['breaking', 'An argument is gone.'],
  'arg-added': ['changed', 'An argument is new. It is breaking if the argument is required.'],
  'arg-now-required': ['breaking', 'An optional argument became required.'],
  'arg-now-optional': ['changed', 'A required argument became optional.'],
  'arg-type-changed': ['breaking', 'An argument lost a type, which may be null.'],
  'arg-enum-narrowed': ['breaking', 'An argument lost a listed value, or is now limited to a list.'],
  'arg-bound-narrowed': [
    'breaking',
    'A minimum, maximum, length, size or multiple of an argument is tighter.',
  ],
  'arg-pattern-narrowed': ['breaking', 'The pattern of an argument matches less.'],
  'arg-format-narrowed': ['breaking', 'An argument has a new or another format.'],
  'arg-object-closed': ['breaking', 'An object now refuses properties that it does not list.'],
  'arg-variant-removed': ['breaking', 'A union among the arguments lost a branch.'],
  'arg-narrowed': ['breaking', 'The arguments accept less in another way, such as uniqueItems, not or if.'],
  'arg-widened': ['changed', 'An argument accepts more.'],
  'arg-default-changed': ['warning', 'The default of an argument changed or is gone.'],

  'output-schema-removed': ['breaking', 'A tool no longer promises a structured result.'],
  'output-schema-added': ['changed', 'A tool now promises a structured result.'],
  'output-field-removed': ['breaking', 'A field of the result is gone.'],
  'output-field-added': ['changed', 'The result has a new field.'],
  'output-now-optional': ['breaking', 'A field that the result always had may be missing.'],
  'output-type-changed': ['breaking', 'A field of the result gained a type, which may be null.'],
  'output-widened': ['breaking', 'The result may hold a value that it could not before.'],
  'output-narrowed': ['changed', 'The result promises more.'],
  'schema-undecided': ['warning', 'A schema changed, and neither a break nor its absence could be proved.'],

  'prompt-removed': ['breaking', 'A prompt is gone.'],
  'prompt-added': ['changed', 'A prompt is new.'],
  'prompt-arg-removed': ['breaking', 'An argument of a prompt is gone.'],
  'prompt-arg-now-required': ['breaking', 'A prompt needs an argument that it did not need.'],
  'prompt-arg-relaxed': ['changed', 'A prompt has a new optional argument, or one became optional.'],
  'resource-removed': ['breaking', 'A resource or a resource template is gone.'],
  'resource-added': ['changed', 'A resource or a resource template is new.'],
  'resource-type-changed': ['warning', 'A resource has another MIME type.'],
  'instructions-changed': ['changed', "The server's instructions changed."],
} as const satisfies Record<string, readonly [ContractSeverity, string]>;

export type RuleId = keyof typeof RULES;

export const DIFF_RULES: readonly RuleInfo[] = Object.entries(RULES).map(([id, [severity, purpose]]) => ({
  id,
  severity,
  purpose,
}));

/** A finding that has yet to be told its tool. */
export type Change = Omit<ContractFinding, 'tool'>;

export function change(kind: RuleId, detail: string, path = ''): Change {
  return { severity: RULES[kind][0], kind, detail, path };
}

export function findingsOf(tool: string, changes: Change[]): ContractFinding[] {
  return changes.map(({ severity, kind, ...rest }) => ({ severity, kind, tool, ...rest }));
}
