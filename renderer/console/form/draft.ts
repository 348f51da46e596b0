import { type Node, parseTree } from 'jsonc-parser';
import { messageOf } from '../../../shared/errors.ts';
import { isObject, parseJson } from '../../../shared/json.ts';
import type { FormField } from './fields.ts';

/** By name: a value's JSON as it was typed, or the values of a group. What is not there is not sent. */
export type Values = ReadonlyMap<string, string | Values>;

/** Arguments being typed: the values of the form, or the text in the editor. */
export type Draft = Values | string;

export const NO_VALUES: Values = new Map();

export function toText(draft: Draft, indent = ''): string {
  if (typeof draft === 'string') return draft.replaceAll('\n', `\n${indent}`);
  const inner = `${indent}  `;
  const lines = [...draft].map(([name, value]) => `${inner}${JSON.stringify(name)}: ${toText(value, inner)}`);
  return lines.length === 0 ? '{}' : `{\n${lines.join(',\n')}\n${indent}}`;
}

/** `text` is a JSON object. No value is parsed, so none changes. */
export function toValues(text: string, fields: readonly FormField[]): Values {
  const read = (object: Node | undefined, known: readonly FormField[]): Values =>
    new Map(
      object?.children?.map(({ children }) => {
        const [{ value: name }, node] = children as [Node, Node];
        const field = known.find((each) => each.name === name);
        const isGroup = field?.control === 'group' && node.children?.length && node.type === 'object';
        return [
          name,
          isGroup ? read(node, field.fields) : dedent(text.slice(node.offset, node.offset + node.length)),
        ];
      }),
    );
  return read(parseTree(text), fields);
}

/** The last line of a value that spans several is indented as far as the value itself was. */
function dedent(json: string): string {
  const [indent] = /^[ \t]*/.exec(json.slice(json.lastIndexOf('\n') + 1)) as RegExpExecArray;
  return json.replaceAll(`\n${indent}`, '\n');
}

/** Why it cannot be sent. Whether it fits the schema is for the server to say. */
export function problemWith(draft: Draft): string | undefined {
  if (typeof draft !== 'string') {
    const name = firstInvalid(draft);
    return name === undefined ? undefined : `The value of ${name} is not valid JSON.`;
  }
  try {
    return isObject(JSON.parse(draft)) ? undefined : 'The arguments must be a JSON object.';
  } catch (error) {
    return messageOf(error);
  }
}

function firstInvalid(values: Values): string | undefined {
  for (const [name, value] of values) {
    const invalid =
      typeof value !== 'string' ? firstInvalid(value) : parseJson(value) === undefined ? name : undefined;
    if (invalid !== undefined) return invalid;
  }
  return undefined;
}

export function withValue(values: Values, name: string, value: string | Values | undefined): Values {
  const next = new Map(values);
  if (value === undefined || value === '' || (typeof value !== 'string' && value.size === 0))
    next.delete(name);
  else next.set(name, value);
  return next;
}

/** A client is to show the defaults of a server's question as filled in. */
export function defaultsOf(fields: readonly FormField[]): Values {
  return fields.reduce((values, field) => withValue(values, field.name, field.default), NO_VALUES);
}
