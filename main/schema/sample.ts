import { generateSync, type JsonSchema } from 'json-schema-faker';

export interface SampleOptions {
  seed: number;
  /** Also fill the properties that are not required. */
  optionals?: boolean;
  /** May replace each value, given the schema that it was made for. */
  refine?(value: unknown, schema: Record<string, unknown>): unknown;
}

/** A value for a schema, from its examples and defaults where it has them. It throws if there is none to be had. */
export function sampleOf(
  schema: Record<string, unknown>,
  { seed, optionals = false, refine }: SampleOptions,
): unknown {
  return generateSync(schema as JsonSchema, {
    seed,
    useExamplesValue: true,
    useDefaultValue: true,
    alwaysFakeOptionals: optionals,
    optionalsProbability: optionals ? 1 : 0,
    maxDefaultItems: 2,
    outputTransform: refine && ((value, part) => (typeof part === 'object' ? refine(value, part) : value)),
  });
}
