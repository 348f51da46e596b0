import { type Branch, tagsClash } from './logic/branch.ts';

function likeness(one: Branch, other: Branch): number {
  const keys = new Set(other.parts.map(({ key }) => key));
  const ops = new Set(other.parts.map(({ op }) => op));
  const sharedNames = [...one.fields.keys()].filter((name) => other.fields.has(name)).length;
  const sharedParts =
    one.parts.filter(({ key }) => keys.has(key)).length +
    one.parts.filter(({ op }) => ops.has(op)).length / 100;
  return 4 * sharedNames - one.fields.size - other.fields.size + sharedParts;
}

function mostLike(branch: Branch, others: Branch[]): Branch | undefined {
  return others
    .filter((other) => !tagsClash(branch, other))
    .map((other) => ({ other, score: likeness(branch, other) }))
    .sort((a, b) => b.score - a.score)[0]?.other;
}

/** The branch that `branch` turned into, if any did. `ours` and `theirs` are the branches of its type. */
export function partnerOf(branch: Branch, ours: Branch[], theirs: Branch[]): Branch | undefined {
  if (ours.length === 1 && theirs.length === 1) return theirs[0];
  const unchanged = new Set(ours.map(({ term }) => term.key));
  const partner = mostLike(
    branch,
    theirs.filter(({ term }) => !unchanged.has(term.key)),
  );
  if (!partner) return undefined;
  const wasMerged = [...branch.fields.keys()].every((name) => partner.fields.has(name));
  return wasMerged || mostLike(partner, ours) === branch ? partner : undefined;
}
