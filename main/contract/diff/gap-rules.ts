import type { RuleId } from './rules.ts';
import type { Aspect, GapFacts } from './walk.ts';

/** Completes a sentence that starts with the argument or the field. */
type Wording = (facts: GapFacts) => string;

/** A rule, and how it tells of a gap. An aspect without a row is told by the walk in the other direction. */
export type GapRules = Partial<Record<Aspect, [rule: RuleId, wording: Wording]>>;

const tightened: Wording = ({ strict, loose }) => `must now ${strict}${loose ? ` (it had to ${loose})` : ''}`;
const loosened: Wording = ({ strict, loose }) =>
  loose ? `must now ${loose} (it had to ${strict})` : `no longer has to ${strict}`;
const lostType: Wording = ({ strict, loose }) => `changed type from ${loose} to ${strict}`;
const gainedType: Wording = ({ strict, loose }) => `changed type from ${strict} to ${loose}`;
const lostValues: Wording = ({ loose }) => `can no longer be ${loose}`;
const gainedValues: Wording = ({ loose }) => `can now also be ${loose}`;

const every = (aspects: Aspect[], rule: RuleId, wording: Wording): GapRules =>
  Object.fromEntries(aspects.map((aspect) => [aspect, [rule, wording]]));
const CONSTRAINTS: Aspect[] = ['enum', 'bound', 'pattern', 'format', 'other'];
const CHOICES: Aspect[] = ['values', 'variant'];

/** What the old arguments could be and the new cannot. */
export const INPUT_NARROWED: GapRules = {
  dropped: ['arg-removed', () => 'was removed'],
  gained: ['arg-added', () => 'is new and optional'],
  'gained-required': ['arg-added', () => 'is new and required'],
  required: ['arg-now-required', () => 'is now required'],
  type: ['arg-type-changed', lostType],
  values: ['arg-enum-narrowed', lostValues],
  enum: ['arg-enum-narrowed', tightened],
  bound: ['arg-bound-narrowed', tightened],
  pattern: ['arg-pattern-narrowed', tightened],
  format: ['arg-format-narrowed', tightened],
  closed: ['arg-object-closed', () => 'now refuses properties that it does not list'],
  variant: ['arg-variant-removed', lostValues],
  other: ['arg-narrowed', tightened],
};

export const INPUT_WIDENED: GapRules = {
  ...every(CONSTRAINTS, 'arg-widened', loosened),
  ...every(CHOICES, 'arg-widened', gainedValues),
  type: ['arg-widened', gainedType],
  closed: ['arg-widened', () => 'now takes properties that it does not list'],
  required: ['arg-now-optional', () => 'is now optional'],
};

/** What the new result can be and the old could not. */
export const OUTPUT_WIDENED: GapRules = {
  ...every(CONSTRAINTS, 'output-widened', loosened),
  ...every(CHOICES, 'output-widened', gainedValues),
  ...every(['gained', 'gained-required'], 'output-field-removed', () => 'was removed'),
  dropped: ['output-field-added', () => 'is new'],
  closed: ['output-widened', () => 'may now have properties that it does not list'],
  required: ['output-now-optional', () => 'may now be missing'],
  type: ['output-type-changed', gainedType],
};

export const OUTPUT_NARROWED: GapRules = {
  ...every(CONSTRAINTS, 'output-narrowed', tightened),
  ...every(CHOICES, 'output-narrowed', lostValues),
  type: ['output-narrowed', lostType],
  closed: ['output-narrowed', () => 'now has only the properties that it lists'],
  required: ['output-narrowed', () => 'is now always there'],
};
