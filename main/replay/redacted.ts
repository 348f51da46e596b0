import type { JsonObject } from '../../shared/json.ts';
import { isObject } from '../../shared/json.ts';

/** mcp-loadtest writes it in capitals. */
const MARK = /\[(?:redacted|REDACTED)\]/;

export function holdsRedacted(text: string): boolean {
  return MARK.test(text);
}

/** Puts the user's values in place of redacted ones. A value is named `OWNER.PATH`, or by any end of that name. */
export class Replacements {
  /** The full names of the redacted values that were met, each with the name of its replacement. */
  readonly met = new Map<string, string | undefined>();
  readonly #values: JsonObject;

  constructor(values: JsonObject) {
    this.#values = values;
  }

  /** `owner` is the tool, or else the method. */
  fill(fields: JsonObject, owner: string): JsonObject {
    return mapValues(fields, (value, key) => this.#fill(value, key === 'arguments' ? [owner] : [owner, key]));
  }

  #fill(value: unknown, path: string[]): unknown {
    if (Array.isArray(value)) return value.map((item, index) => this.#fill(item, [...path, String(index)]));
    if (isObject(value)) return mapValues(value, (inner, key) => this.#fill(inner, [...path, key]));
    if (typeof value !== 'string' || !holdsRedacted(value)) return value;
    const name = path
      .map((_, from) => path.slice(from).join('.'))
      .find((end) => Object.hasOwn(this.#values, end));
    this.met.set(path.join('.'), name);
    if (name === undefined) return value;
    const replacement = this.#values[name];
    const around = value.split(MARK);
    return around.join('') === '' ? replacement : around.join(String(replacement));
  }
}

function mapValues(object: JsonObject, map: (value: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));
}
