import type { JsonObject } from '../../client/json-rpc.ts';
import type { Subject } from '../subject.ts';
import { propertiesOf } from './valid.ts';

const MAX_CHOICES = 6;
/** Changing one of these may rightly make a call wait. */
const ABOUT_WAITING =
  /wait|block|follow|watch|poll|stream|tail|time|duration|delay|sleep|recurs|depth|limit/i;

/**
 * A subject's arguments with one of them changed, in the hope of an error. Most SDKs refuse what breaks the schema
 * before the handler runs, so values that fit it and mean nothing come first.
 */
export function awkwardArguments({ tool, args, readOnly }: Subject): JsonObject[] {
  const properties = [...propertiesOf(tool.inputSchema)].filter(([name]) => !ABOUT_WAITING.test(name));
  // The user named a tool that writes for the given arguments, and for no others that it might accept.
  const meaningless = (readOnly ? properties : []).flatMap(([name, schema]) =>
    oddValues(schema, args[name]).map((value) => ({ ...args, [name]: value })),
  );
  const mistyped = properties
    .filter(([name]) => readOnly && name in args)
    .map(([name]) => ({ ...args, [name]: typeof args[name] === 'string' ? -1 : 'text' }));
  const required = Array.isArray(tool.inputSchema?.required) && tool.inputSchema.required.length > 0;
  return [...meaningless, ...mistyped, ...(required && readOnly ? [{}] : [])].filter(
    (changed) => JSON.stringify(changed) !== JSON.stringify(args),
  );
}

function oddValues(schema: JsonObject, usual: unknown): unknown[] {
  if (Array.isArray(schema.enum)) return schema.enum.slice(0, MAX_CHOICES);
  const branches = Array.isArray(schema.anyOf) ? schema.anyOf : [];
  const types = [schema, ...branches].flatMap((branch) => branch?.type);
  if (types.includes('boolean')) return [!(usual ?? schema.default)];
  if (types.includes('number') || types.includes('integer')) return [-1, 0];
  if (types.includes('string')) return ['no-such-thing', ''];
  return types.includes('array') ? [[]] : [];
}
