import { isObject } from '../../../shared/json.ts';
import { suspicionsIn } from '../suspicious-text.ts';
import type { LintedTool } from './linted-tool.ts';
import type { Problem } from './rules.ts';

/** Clients keep these for themselves. */
const NOT_FOR_MODELS = new Set(['_meta', 'icons']);

/** Looks at every key and string of an entry, since a model is given its schemas whole. */
export class TextScanner {
  /** Most strings, such as `type` and `string`, come again and again. */
  readonly #clean = new Set<string>();

  problemsIn(entry: unknown, tool?: LintedTool): Problem[] {
    const problems: Problem[] = [];
    const keys: string[] = [];
    const scan = (text: string, isKey: boolean): void => {
      if (this.#clean.has(text)) return;
      const suspicions = suspicionsIn(text);
      if (suspicions.length === 0) this.#clean.add(text);
      for (const { reason, evidence } of suspicions) {
        const { place, path } = placeOf(keys, isKey, tool);
        problems.push({ kind: 'suspicious-description', path, detail: `${place} ${reason}: ${evidence}.` });
      }
    };
    const visit = (value: unknown): void => {
      if (typeof value === 'string') scan(value, false);
      else if (isObject(value) || Array.isArray(value)) {
        for (const [key, inner] of Object.entries(value)) {
          if (keys.length === 0 && NOT_FOR_MODELS.has(key)) continue;
          keys.push(key);
          scan(key, true);
          visit(inner);
          keys.pop();
        }
      }
    };
    visit(entry);
    return problems;
  }
}

function placeOf(
  keys: readonly string[],
  isKey: boolean,
  tool?: LintedTool,
): { place: string; path: string } {
  const [field, ...inner] = keys;
  const tree = field === 'inputSchema' ? tool?.input : field === 'outputSchema' ? tool?.output : undefined;
  const text = isKey ? 'A key' : `The "${keys.findLast((key) => !/^\d+$/.test(key))}" text`;
  return { place: inner.length > 0 ? `${text} in the ${field}` : text, path: tree?.pathAt(inner) ?? '' };
}
