import type { ConfigDocs } from '../../shared/api/load.ts';
import type { KeyDoc } from '../../shared/config-help.ts';
import type { Tool } from '../../shared/jobs.ts';
import type { Completion, Hover } from '../ui/editor/types.ts';
import { type Word, wordAt, wordsOf } from './toml/words.ts';
import { tomlKey, tomlValue } from './toml/write.ts';

/** Stands in for the letter that is about to be typed, so that there is a word at the cursor. */
const CURSOR = '_';

interface Choice {
  value: string;
  description?: string;
}

/** `tools` is asked only where a tool's name belongs. */
export async function complete(
  docs: ConfigDocs,
  tools: () => Promise<Tool[]>,
  text: string,
  offset: number,
): Promise<Completion[]> {
  const words = wordsOf(text.slice(0, offset) + CURSOR + text.slice(offset));
  const word = wordAt(words, offset);
  if (!word) return [];
  const span = { start: word.start, end: word.end - CURSOR.length };
  const doc = docAt(docs, words, word.path);

  if (word.role === 'value') {
    if (typeof doc?.default === 'boolean')
      return ['true', 'false'].map((label) => ({ label, kind: 'value', span }));
    const choices = namesTool(word)
      ? (await tools()).map(({ name, description }) => ({ value: name, description }))
      : choicesAt(docs, word.path, doc);
    return choices.map(({ value, description }) => {
      const written = tomlValue(value);
      return { label: written, kind: 'value', span, documentation: description };
    });
  }

  const given = new Set(
    words
      .filter(
        (other) => other.role === 'key' && other.table === word.table && samePath(other.path, word.path),
      )
      .map(({ name }) => name),
  );
  const keys = word.path.at(-1) === 'args' ? argumentsOf(toolBeside(word, words, await tools())) : doc?.keys;
  const asHeader = word.role === 'header';
  const hasValue = /^[ \t]*[=.]/.test(text.slice(span.end));
  return (keys ?? [])
    .filter((key) => (asHeader ? isTable(key) : ![key.name, ...key.aliases].some((name) => given.has(name))))
    .map((key) => {
      const label = tomlKey(key.name);
      const whole = word.path.length === 0 ? `[${label}]` : `${label} = `;
      return {
        label,
        kind: isTable(key) ? 'section' : 'key',
        span,
        snippet: asHeader || hasValue ? undefined : whole.replace(/[\\$}]/g, '\\$&'),
        detail: detailOf(key),
        documentation: key.description,
      };
    });
}

export function hover(docs: ConfigDocs, tools: Tool[], text: string, offset: number): Hover | undefined {
  const words = wordsOf(text);
  const word = wordAt(words, offset);
  if (!word) return undefined;
  const explain = (...parts: (string | undefined)[]): Hover | undefined => {
    const markdown = parts.flatMap((part) => part?.replace(/[!-/:-@[-`{-~]/g, '\\$&') || []).join('\n\n');
    return markdown ? { span: word, markdown } : undefined;
  };
  if (word.role === 'value') {
    if (namesTool(word)) return explain(tools.find(({ name }) => name === word.name)?.description);
    return explain(choicesAt(docs, word.path).find(({ value }) => value === word.name)?.description);
  }
  const keys =
    word.path.at(-1) === 'args'
      ? argumentsOf(toolBeside(word, words, tools))
      : docAt(docs, words, word.path)?.keys;
  const key = named(keys, word.name);
  return key && explain(key.description, key.choices && `One of ${key.choices.join(', ')}.`, detailOf(key));
}

/** The keys of `[scenario]` are those of the type that the text chooses. */
function docAt(
  docs: ConfigDocs,
  words: Word[],
  path: string[],
): Pick<KeyDoc, 'keys' | 'choices' | 'default'> | undefined {
  const type = words.find((word) => word.role === 'value' && samePath(word.path, ['scenario', 'type']))?.name;
  const ofType = docs.scenarios.find((scenario) => scenario.type === type)?.keys ?? [];
  const keys = docs.tables.map((table) =>
    table.name === 'scenario' ? { ...table, keys: [...table.keys, ...ofType] } : table,
  );
  return path.reduce<Pick<KeyDoc, 'keys'> | undefined>((table, name) => named(table?.keys, name), { keys });
}

function choicesAt(docs: ConfigDocs, path: string[], doc?: Pick<KeyDoc, 'choices'>): Choice[] {
  if (samePath(path, ['scenario', 'type']))
    return docs.scenarios.map(({ type, summary }) => ({ value: type, description: summary }));
  return (doc?.choices ?? []).map((value) => ({ value }));
}

function namesTool({ path }: Word): boolean {
  const [table, key] = [path.at(-2) ?? '', path.at(-1)];
  const isCall = ['steps', 'tool_calls', 'tool_call', 'tools', 'write', 'read'].includes(table);
  return !path.includes('args') && (key === 'tool' || (key === 'name' && isCall));
}

/** The tool that a key of `args` is an argument of: the nearest that is named before it, or else the next. */
function toolBeside(argument: Word, words: Word[], tools: Tool[]): Tool | undefined {
  const call = argument.path.slice(0, -1);
  const names = words.filter(
    (word) => word.role === 'value' && namesTool(word) && samePath(word.path.slice(0, -1), call),
  );
  const nearest = names.findLast(({ start }) => start < argument.start) ?? names[0];
  return tools.find(({ name }) => name === nearest?.name);
}

function argumentsOf(tool: Tool | undefined): KeyDoc[] {
  const { properties, required } = tool?.inputSchema ?? {};
  return Object.entries(properties ?? {}).map(([name, schema]) => ({
    name,
    aliases: [],
    description: typeof schema?.description === 'string' ? schema.description : '',
    required: Array.isArray(required) && required.includes(name),
    keys: [],
  }));
}

function named(keys: KeyDoc[] | undefined, name: string): KeyDoc | undefined {
  return keys?.find((key) => key.name === name || key.aliases.includes(name));
}

function isTable({ keys, default: usual }: KeyDoc): boolean {
  return keys.length > 0 || (typeof usual === 'object' && !Array.isArray(usual));
}

function detailOf({ required, default: usual, keys }: KeyDoc): string | undefined {
  if (required && keys.length === 0) return 'Required.';
  return usual === undefined || keys.length > 0 ? undefined : `By default ${tomlValue(usual)}.`;
}

function samePath(one: string[], other: string[]): boolean {
  return one.length === other.length && one.every((name, index) => name === other[index]);
}
