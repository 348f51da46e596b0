import { z } from 'zod';
import { isObject } from '../../client/json-rpc.ts';
import { SCENARIOS } from '../scenarios/index.ts';
import type { Scenario } from '../scenarios/scenario.ts';
import { configSchema } from './schema.ts';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Draft 7 is the newest that TOML editors read. */
function asWritten(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, {
    io: 'input',
    target: 'draft-7',
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
}

export function scenarioJsonSchema({ type, summary, schema }: Scenario): JsonSchema {
  const { $schema: _draft, properties, required = [], ...rest } = asWritten(schema);
  return {
    title: type,
    ...rest,
    description: summary,
    properties: { type: { const: type, description: summary }, ...properties },
    required: ['type', ...required],
  };
}

/** What `config-schema` prints. */
export function configJsonSchema(): JsonSchema {
  const { $schema, ...file } = asWritten(configSchema);
  const scenario = {
    description: keysOf(file).scenario?.description,
    oneOf: SCENARIOS.map(scenarioJsonSchema),
  };
  return { $schema, title: 'mcp-workbench config', ...file, properties: { ...file.properties, scenario } };
}

/** The forms that a value may take. */
export function formsOf(schema: JsonSchema): JsonSchema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(formsOf) ?? [schema];
}

/** The keys of a table, or of the tables in a list. */
export function keysOf(schema: JsonSchema | undefined): Record<string, JsonSchema> {
  const tables = formsOf(schema ?? {}).map(({ items, properties }) =>
    isObject(items) ? keysOf(items) : properties,
  );
  return Object.assign({}, ...tables);
}
