import type { KeyDoc, ScenarioDoc } from '../../../shared/config-help.ts';
import { isObject } from '../../../shared/json.ts';
import { SCENARIOS } from '../scenarios/index.ts';
import { asWritten, type JsonSchema } from './json-schema.ts';
import { configSchema } from './schema.ts';

/** A key with this description is listed with the one that it names. */
const ALIAS = /^Another spelling of (\w+)\.$/;

/** The file's tables. `[scenario]` has only its type here. */
export function describeTables(): KeyDoc[] {
  return describeKeys(asWritten(configSchema));
}

export function describeScenarios(): ScenarioDoc[] {
  return SCENARIOS.map(({ type, summary, schema }) => ({
    type,
    summary,
    keys: describeKeys(asWritten(schema)),
  }));
}

function describeKeys({ properties = {}, required = [] }: JsonSchema): KeyDoc[] {
  const keys = Object.entries(properties as Record<string, JsonSchema>).map(([name, schema]) => ({
    name,
    schema,
    aliasOf: ALIAS.exec(schema.description ?? '')?.[1],
  }));
  return keys
    .filter(({ aliasOf }) => aliasOf === undefined)
    .map(({ name, schema }) => {
      const item = isObject(schema.items) ? (schema.items as JsonSchema) : schema;
      return {
        name,
        aliases: keys.filter(({ aliasOf }) => aliasOf === name).map((alias) => alias.name),
        description: schema.description ?? '',
        required: required.includes(name),
        default: schema.default,
        choices: item.enum?.map(String),
        keys: describeKeys(item),
      };
    });
}
