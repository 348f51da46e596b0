import type { JsonObject } from '../../../shared/json.ts';
import { propertiesOf } from '../../schema/valid-arguments.ts';
import type { Subject } from '../subject.ts';

const CONSTRAINTS = ['enum', 'const', 'pattern', 'format'];

/** The subject's arguments with `text` in the first that takes any text of its length, if there is one. */
export function withText({ tool, args, takesOtherArguments }: Subject, text: string): JsonObject | undefined {
  const takesText = (schema: JsonObject): boolean =>
    [schema, ...(Array.isArray(schema.anyOf) ? schema.anyOf : [])].some(
      (branch) =>
        [branch?.type].flat().includes('string') &&
        CONSTRAINTS.every((keyword) => branch[keyword] === undefined) &&
        !(branch.maxLength < text.length),
    );
  const names = [...propertiesOf(tool.inputSchema)]
    .filter(([, schema]) => takesText(schema))
    .map(([name]) => name);
  const name = names.find((candidate) => candidate in args) ?? names[0];
  return name !== undefined && takesOtherArguments ? { ...args, [name]: text } : undefined;
}

/** Alters a request to carry `text` in `_meta`, which every server reads and none acts on. */
export function withMeta(text: string): (request: string) => string {
  return (request) => {
    const message = JSON.parse(request);
    message.params._meta = { ...message.params._meta, padding: text };
    return JSON.stringify(message);
  };
}
