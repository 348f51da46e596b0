import type { RuleInfo } from '../../../shared/contract.ts';

export const MIN_DESCRIPTION_CHARS = 20;
export const MAX_TOOL_TOKENS = 2_000;
export const MAX_TOTAL_TOKENS = 25_000;

const rule = <const Id extends string>(
  id: Id,
  severity: RuleInfo['severity'],
  purpose: string,
): RuleInfo & { id: Id } => ({ id, severity, purpose });

export const LINT_RULES = [
  rule('invalid-entry', 'breaking', 'A tool, prompt or resource lacks a field or has one of the wrong type.'),
  rule('invalid-schema', 'breaking', 'A schema is missing, is not valid, or has a broken `$ref` or pattern.'),
  rule('duplicate-name', 'breaking', 'Two tools or two prompts have the same name.'),
  rule(
    'suspicious-description',
    'warning',
    'Text that a model reads looks like an injection, or has invisible characters.',
  ),
  rule('thin-description', 'warning', `A tool's description is under ${MIN_DESCRIPTION_CHARS} characters.`),
  rule('untyped-arg', 'warning', 'An argument, or a field of one, does not say what values it takes.'),
  rule('undocumented-arg', 'changed', 'An argument has no description.'),
  rule('unknown-required-arg', 'warning', '`required` names a property that the schema does not have.'),
  rule(
    'misspelled-annotation',
    'warning',
    'A hint such as `readOnlyHint` is spelled so that clients miss it.',
  ),
  rule('confusable-tools', 'warning', 'A model has little to tell two tools apart by.'),
  rule('costly-tool', 'warning', `One tool takes over ${MAX_TOOL_TOKENS.toLocaleString('en-US')} tokens.`),
  rule(
    'costly-server',
    'warning',
    `All tools together take over ${MAX_TOTAL_TOKENS.toLocaleString('en-US')} tokens.`,
  ),
  rule('client-tool-name', 'warning', "A client refuses a tool's name."),
  rule('client-arg-name', 'warning', "A client refuses an argument's name."),
  rule(
    'client-root-combinator',
    'warning',
    'A client refuses `anyOf` and the like at the top of an input schema.',
  ),
  rule('client-array-items', 'warning', 'A client refuses an array without `items`.'),
  rule('client-no-properties', 'changed', 'A client refuses an input schema without `properties`.'),
  rule('client-schema-form', 'warning', 'A client refuses a valid form of schema.'),
  rule('client-text-cut', 'warning', 'A client cuts a description or the instructions short.'),
  rule('client-tool-count', 'warning', 'A client does not take so many tools.'),
];

export type LintRuleId = (typeof LINT_RULES)[number]['id'];

/** A finding before it has its severity and its tool. */
export interface Problem {
  kind: LintRuleId;
  detail: string;
  path?: string;
}
