import { suspicionsIn } from '../suspicious-text.ts';
import { type Change, change } from './rules.ts';

/** A description shorter than this had little to lose. */
const SHORTEST_WORTH_KEEPING = 20;

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** What is suspicious in the new text and was not in the old. */
export function newSuspicions(before: string, after: string, subject: string, path = ''): Change[] {
  const suspicions = before === after ? [] : suspicionsIn(after);
  const known = new Set(suspicions.length ? suspicionsIn(before).map(({ evidence }) => evidence) : []);
  return suspicions
    .filter(({ evidence }) => !known.has(evidence))
    .map(({ reason, evidence }) =>
      change('suspicious-description', `${subject} now ${reason}: ${evidence}.`, path),
    );
}

export function descriptionChanges(before: string, after: string, subject: string, path = ''): Change[] {
  if (before === after) return [];
  const verb = !before ? 'is new' : after ? 'changed' : 'was removed';
  return [
    change('description-changed', `${subject} ${verb}.`, path),
    ...newSuspicions(before, after, subject, path),
  ];
}

export function shrinkage(before: string, after: string): Change[] {
  const [was, is] = [before.trim().length, after.trim().length];
  if (was < SHORTEST_WORTH_KEEPING || is >= was / 2) return [];
  const detail = `The description shrank from ${was} to ${is} characters, so a model has less to choose the tool by.`;
  return [change('description-shrank', detail)];
}
