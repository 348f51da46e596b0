import { countOf } from '../../../shared/wording.ts';
import type { Branch } from './logic/branch.ts';
import { EVERY_KIND, Kind, NUMBER, type Term, type TermOf, TYPE_NAMES } from './logic/term.ts';

const MAX_VALUES = 6;
const MAX_CHARACTERS = 120;
const MAX_DEPTH = 4;

const clip = (text: string): string =>
  text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS)}…` : text;

export const quote = (value: unknown): string => clip(JSON.stringify(value) ?? 'nothing');

function either(words: string[]): string {
  const shown = words.slice(0, MAX_VALUES);
  if (words.length > MAX_VALUES) return `${shown.join(', ')} or ${words.length - MAX_VALUES} more`;
  return [shown.slice(0, -1).join(', '), shown.at(-1)].filter(Boolean).join(' or ');
}

export const listValues = (values: Iterable<unknown>): string => either([...values].map(quote));

export function nameKinds(kinds: number): string {
  if (kinds === EVERY_KIND) return 'any';
  const isNamed = (bits: number): boolean =>
    kinds & Kind.fraction ? bits !== Kind.integer : bits !== NUMBER;
  return (
    either(
      Object.entries(TYPE_NAMES).flatMap(([name, bits]) => (kinds & bits && isNamed(bits) ? [name] : [])),
    ) || 'none'
  );
}

function describeBound({ on, side, limit, exclusive }: TermOf<'bound'>): string {
  const relation = { min: ['at least', 'more than'], max: ['at most', 'less than'] }[side][Number(exclusive)];
  if (on === NUMBER) return `be ${relation} ${limit}`;
  return `have ${relation} ${countOf(limit, on === Kind.string ? 'character' : on === Kind.array ? 'item' : 'key')}`;
}

/** Completes "It must". */
export function describe(term: Term, depth = 0): string {
  if (depth > MAX_DEPTH) return '…';
  const inner = (part: Term): string => describe(part, depth + 1);
  const telling = (parts: Term[]): string[] =>
    parts
      .filter(({ op }) => op !== 'type')
      .slice(0, MAX_VALUES)
      .map(inner);
  switch (term.op) {
    case 'all':
      return clip(telling(term.parts).join(' and '));
    case 'any':
      if (term.condition) return `${inner(term.condition.outcome)} if it is to ${inner(term.condition.test)}`;
      return clip(either(term.parts.slice(0, MAX_VALUES + 1).map(inner)));
    case 'not':
      return term.wording ?? `not ${inner(term.part)}`;
    case 'ref':
    case 'unknown':
      return 'fit its schema';
    case 'type':
      return `be of type ${nameKinds(term.kinds)}`;
    case 'enum':
      return `be ${listValues(term.values.values())}`;
    case 'bound':
      return describeBound(term);
    case 'multipleOf':
      return `be a multiple of ${term.step}`;
    case 'pattern':
      return `match /${clip(term.source)}/`;
    case 'format':
      return `have the format ${term.name}`;
    case 'required':
      return `have ${quote(term.name)}`;
    case 'field':
      return `have ${quote(term.name)} ${inner(term.value)}`;
    case 'fields':
      return term.aboutNames && term.names.op === 'not'
        ? `have only keys that ${inner(term.names.part).replace(/^be/, 'are')}`
        : 'have only the properties that it lists';
    case 'item':
      return `have item ${term.index} ${inner(term.value)}`;
    case 'items':
      return `have every item ${inner(term.value)}`;
    case 'contains':
      return `have at least ${countOf(term.count, 'item')} ${inner(term.value)}`;
    case 'unique':
      return 'have no item twice';
  }
}

/** Completes "It can be". */
export function describeVariant({ tags, fields, parts }: Branch, kinds: number): string {
  const [name, listed] = tags.find(([, { values }]) => values.size === 1) ?? tags[0] ?? [];
  if (listed) return `the variant whose ${quote(name)} is ${listValues(listed.values.values())}`;
  if (fields.size) return `the variant with ${clip([...fields.keys()].map(quote).join(', '))}`;
  const rules = parts.filter(({ op }) => op !== 'type').map((part) => describe(part, 1));
  return `any ${nameKinds(kinds)}${rules.length ? ` that must ${clip(rules.join(' and '))}` : ''}`;
}
