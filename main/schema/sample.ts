import { generateSync, type JsonSchema } from 'json-schema-faker';

/** A schema that refers to itself in many places fans out without end. */
const MAX_VALUES = 5_000;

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
  let values = 0;
  return generateSync(schema as JsonSchema, {
    seed,
    useExamplesValue: true,
    useDefaultValue: true,
    alwaysFakeOptionals: optionals,
    optionalsProbability: optionals ? 1 : 0,
    maxDefaultItems: 2,
    outputTransform(value, part) {
      if (++values > MAX_VALUES)
        throw new Error(`A value for the schema would have over ${MAX_VALUES} parts.`);
      return refine && typeof part === 'object' ? refine(value, part) : value;
    },
  });
}
