import type { Tool } from '../../../shared/jobs.ts';
import { isObject, type JsonObject } from '../../../shared/json.ts';

const PLAIN_VALUES: Record<string, unknown> = {
  string: 'x',
  number: 1,
  integer: 1,
  boolean: false,
  array: [],
  object: {},
};

/** No large number, since a tool may fairly take as long as one tells it to. */
const EDGE_VALUES: Record<string, unknown[]> = {
  string: ['', ' ', 'a\u0000b', 'line\r\nbreak', 'é漢😀\u2028\u202e', '"\'\\', '%s%n{0}'],
  number: [0, -1, 0.5, Number.MIN_VALUE],
  integer: [0, -1],
  boolean: [true, false],
  array: [[], [null]],
  object: [{}],
};

/** Arguments for one tool: good ones, and ones that depart from them in a single place. */
export class Arguments {
  readonly good: JsonObject;
  readonly required: string[];
  readonly #types: [name: string, type: string][];

  constructor(tool: Tool | undefined, given: JsonObject) {
    const { properties, required } = tool?.inputSchema ?? {};
    this.required = Array.isArray(required) ? required.filter((name) => typeof name === 'string') : [];
    this.#types = Object.entries(isObject(properties) ? properties : {}).flatMap(([name, schema]) =>
      isObject(schema) && typeof schema.type === 'string' && Object.hasOwn(PLAIN_VALUES, schema.type)
        ? [[name, schema.type]]
        : [],
    );
    const needed = this.#types.filter(([name]) => this.required.includes(name));
    this.good = { ...Object.fromEntries(needed.map(([name, type]) => [name, PLAIN_VALUES[type]])), ...given };
  }

  withText(length: number): JsonObject {
    return { ...this.good, [this.#firstOf('string') ?? 'payload']: 'A'.repeat(length) };
  }

  withNesting(depth: number): JsonObject {
    let value: JsonObject = {};
    for (let level = 1; level < depth; level++) value = { a: value };
    return { ...this.good, [this.#firstOf('object') ?? 'nested']: value };
  }

  missing(): JsonObject[] {
    return this.required.map((name) => {
      const { [name]: _, ...rest } = this.good;
      return rest;
    });
  }

  /** Only values that no lenient reader could convert, as it might "1" to 1. */
  mistyped(): JsonObject[] {
    return this.#types.map(([name, type]) => ({ ...this.good, [name]: type === 'object' ? 42 : { a: 1 } }));
  }

  atEdges(): JsonObject[] {
    return this.#types.flatMap(([name, type]) =>
      (EDGE_VALUES[type] ?? []).map((value) => ({ ...this.good, [name]: value })),
    );
  }

  #firstOf(wanted: string): string | undefined {
    return this.#types.find(([, type]) => type === wanted)?.[0];
  }
}
