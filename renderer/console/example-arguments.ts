import type { Tool } from '../../shared/jobs.ts';

type Schema = Record<string, unknown>;

// A schema comes from the server, and may refer to itself or fan out without end.
const MAX_DEPTH = 6;
const MAX_VALUES = 200;

const STRING_EXAMPLES = new Map<unknown, string>([
  ['uri', 'https://example.com'],
  ['email', 'user@example.com'],
  ['date', '2025-01-01'],
  ['date-time', '2025-01-01T00:00:00Z'],
  ['uuid', '00000000-0000-4000-8000-000000000000'],
]);

/** A starting point for the user to edit: a plausible value for each required field. */
export function exampleArguments({ inputSchema: root = {} }: Tool): Record<string, unknown> {
  let budget = MAX_VALUES;

  function example(node: unknown, depth: number): unknown {
    if (depth > MAX_DEPTH || budget-- <= 0) return null;
    const schema = asSchema(node);
    const given = [schema.const, schema.default, list(schema.examples)[0], list(schema.enum)[0]].find(
      (value) => value !== undefined && value !== null,
    );
    if (given !== undefined) return given;
    if (typeof schema.$ref === 'string') return example(resolveLocal(root, schema.$ref), depth + 1);
    const type = [schema.type].flat().find((name) => name !== 'null');
    const branch = list(schema.anyOf ?? schema.oneOf ?? schema.allOf).find(
      (b) => asSchema(b).type !== 'null',
    );
    if (!type && branch) return example(branch, depth + 1);
    switch (type ?? (schema.properties ? 'object' : 'string')) {
      case 'object':
        return requiredFields(schema, depth);
      case 'array':
        return Number(schema.minItems) > 0 ? [example(schema.items, depth + 1)] : [];
      case 'integer':
      case 'number':
        return exampleNumber(schema);
      case 'boolean':
        return false;
      default:
        return STRING_EXAMPLES.get(schema.format) ?? 'test';
    }
  }

  function requiredFields(schema: Schema, depth: number): Record<string, unknown> {
    const names = list(schema.required).slice(0, MAX_VALUES).map(String);
    return Object.fromEntries(
      names.map((name) => [name, example(asSchema(schema.properties)[name], depth + 1)]),
    );
  }

  return requiredFields(asSchema(root), 0);
}

function exampleNumber({ minimum, exclusiveMinimum, maximum }: Schema): number {
  const numberOr = (value: unknown, fallback: number): number =>
    typeof value === 'number' ? value : fallback;
  const least = Math.max(1, numberOr(minimum, 1), numberOr(exclusiveMinimum, 0) + 1);
  return Math.min(least, numberOr(maximum, least));
}

function resolveLocal(root: Schema, reference: string): unknown {
  const [document, ...path] = reference.split('/');
  return document === '#' ? path.reduce<unknown>((node, key) => asSchema(node)[key], root) : undefined;
}

function asSchema(value: unknown): Schema {
  return typeof value === 'object' && value !== null ? (value as Schema) : {};
}

function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
