import { generateSync, type JsonSchema } from 'json-schema-faker';

export interface SampleOptions {
  seed: number;
  /** Also fill the properties that are not required. */
  optionals?: boolean;
}

/** A value for a schema, from its examples and defaults where it has them. It throws if there is none to be had. */
export function sampleOf(
  schema: Record<string, unknown>,
  { seed, optionals = false }: SampleOptions,
): unknown {
  return generateSync(schema as JsonSchema, {
    seed,
    useExamplesValue: true,
    useDefaultValue: true,
    alwaysFakeOptionals: optionals,
    optionalsProbability: optionals ? 1 : 0,
    maxDefaultItems: 2,
  });
}
