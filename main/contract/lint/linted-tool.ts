import { isObject, type JsonObject } from '../../../shared/json.ts';
import { SchemaTree } from './schema-tree.ts';

/** A tool as the rules read it, whatever the server sent. */
export interface LintedTool {
  entry: JsonObject;
  /** Its place in the list, if it has no name. */
  name: string;
  description: string;
  input?: SchemaTree;
  output?: SchemaTree;
}

export function lintedTool(entry: JsonObject, name: string): LintedTool {
  const { description, inputSchema, outputSchema } = entry;
  return {
    entry,
    name,
    description: typeof description === 'string' ? description : '',
    input: isObject(inputSchema) ? new SchemaTree(inputSchema) : undefined,
    output: isObject(outputSchema) ? new SchemaTree(outputSchema) : undefined,
  };
}
