import { distance } from 'fastest-levenshtein';

const MAX_NAMES = 5;

/** The candidates that `name` may be a slip for, the nearest first. */
export function nearNames(name: string, candidates: readonly string[]): string[] {
  const wanted = simplify(name);
  return candidates
    .map((candidate) => {
      const simple = simplify(candidate);
      const related =
        Math.min(simple.length, wanted.length) > 2 && (simple.includes(wanted) || wanted.includes(simple));
      return { candidate, related, edits: distance(wanted, simple) };
    })
    .filter(({ related, edits }) => related || edits <= Math.max(2, wanted.length / 3))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, MAX_NAMES)
    .map(({ candidate }) => candidate);
}

function simplify(name: string): string {
  return name.toLowerCase().replace(/[-_.\s]/g, '');
}
