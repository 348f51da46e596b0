import { closest } from 'fastest-levenshtein';
import type { Tool } from '../../../shared/jobs.ts';
import { modernise, parseSchema } from './logic/parse.ts';
import { attempt, Undecided } from './logic/undecided.ts';
import { textOf } from './texts.ts';

/** Among more tools that are alike than this, the nearest name is not looked for. */
const MAX_RIVALS = 20;

/** The same for schemas that differ only in order, titles and descriptions. */
function schemaKey({ inputSchema = {} }: Tool): string {
  const term = attempt(() => parseSchema(modernise(inputSchema)));
  return term instanceof Undecided ? JSON.stringify(inputSchema) : term.key;
}

/** Pairs each tool that went with the new one that has its schema and description, or else one of the two. */
export function findRenames(removed: Tool[], added: Tool[]): Map<Tool, Tool> {
  const renames = new Map<Tool, Tool>();
  if (!removed.length || !added.length) return renames;
  const schemas = new Map([...removed, ...added].map((tool) => [tool, schemaKey(tool)]));
  const unclaimed = new Set(added);
  const likenesses = [
    (tool: Tool) => `${schemas.get(tool)} ${textOf(tool.description)}`,
    (tool: Tool) => schemas.get(tool),
    (tool: Tool) => textOf(tool.description).trim(),
  ];
  for (const keyOf of likenesses) {
    const groups = new Map<unknown, Tool[]>();
    for (const tool of unclaimed) {
      const key = keyOf(tool);
      if (key) groups.get(key)?.push(tool) ?? groups.set(key, [tool]);
    }
    for (const tool of removed.filter((one) => !renames.has(one))) {
      const alike = groups.get(keyOf(tool)) ?? [];
      const names = alike.slice(0, MAX_RIVALS).map(({ name }) => name);
      const [heir] = names.length ? alike.splice(names.indexOf(closest(tool.name, names)), 1) : [];
      if (!heir) continue;
      renames.set(tool, heir);
      unclaimed.delete(heir);
    }
  }
  return renames;
}
