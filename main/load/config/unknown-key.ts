import { nearNames } from '../../../shared/near-names.ts';
import { SCENARIOS } from '../scenarios/index.ts';
import type { Scenario } from '../scenarios/scenario.ts';
import { configJsonSchema, type JsonSchema, keysOf, scenarioJsonSchema } from './json-schema.ts';
import { type KeyPath, listOf, type Problem } from './problem.ts';
import { UNSUPPORTED_TABLES } from './schema.ts';

/** Explains the keys that a file with this scenario must not have. */
export class UnknownKeys {
  readonly #scenario: Scenario;
  /** The keys of each table, by its dotted name. Outer tables come first. */
  readonly #tables = new Map<string, string[]>();

  constructor(scenario: Scenario) {
    this.#scenario = scenario;
    const file: JsonSchema = {
      properties: { ...keysOf(configJsonSchema()), scenario: scenarioJsonSchema(scenario) },
    };
    const queue: [string[], JsonSchema][] = [[[], file]];
    for (const [path, schema] of queue) {
      const keys = Object.entries(keysOf(schema));
      if (keys.length > 0)
        this.#tables.set(
          path.join('.'),
          keys.map(([key]) => key),
        );
      for (const [key, inner] of keys) queue.push([[...path, key], inner]);
    }
  }

  explain(table: KeyPath, key: string): Problem {
    const path = [...table, key];
    const tableName = table.filter((part) => typeof part === 'string').join('.');
    const unsupported = Object.entries(UNSUPPORTED_TABLES).find(([name]) => name === path.join('.'));
    if (unsupported) return { path, message: `is not supported. ${unsupported[1]}` };

    const owners = tableName === 'scenario' ? SCENARIOS.filter((other) => hasKey(other, key)) : [];
    if (owners.length > 0) {
      const types = listOf(
        owners.map(({ type }) => type),
        'and',
      );
      return {
        path,
        message: `is ignored: it is a key of ${types}, not of ${this.#scenario.type}`,
        warning: true,
      };
    }

    const known = this.#tables.get(tableName) ?? [];
    const [near] = nearNames(key, known);
    const home = this.#homeOf((keys) => keys.includes(key));
    if (home !== undefined)
      return { path, message: `is in the wrong place: it belongs ${placeOf(home, key)}` };
    const unknown = `is not a known ${tableName === '' ? 'table' : 'key'}`;
    if (near) return { path, message: `${unknown}. Did you mean ${near}?`, meant: near };
    const nearHome = this.#homeOf((keys) => nearNames(key, keys).length > 0);
    if (nearHome === undefined)
      return { path, message: `${unknown}. The choices are ${listOf(known, 'and')}` };
    const [far = ''] = nearNames(key, this.#tables.get(nearHome) ?? []);
    return { path, message: `${unknown}. Did you mean ${far}, ${placeOf(nearHome, far)}?` };
  }

  #homeOf(holds: (keys: string[]) => boolean): string | undefined {
    return [...this.#tables].find(([, keys]) => holds(keys))?.[0];
  }
}

function hasKey(scenario: Scenario, key: string): boolean {
  return Object.hasOwn(keysOf(scenarioJsonSchema(scenario)), key);
}

function placeOf(table: string, key: string): string {
  return table === '' ? `at the top level, as [${key}]` : `in [${table}]`;
}
