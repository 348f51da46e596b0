import { UriTemplate } from '@modelcontextprotocol/sdk/shared/uriTemplate.js';
import { z } from 'zod';
import type { Entry, EntryList, Invocation, ListName } from '../../shared/console.ts';
import { badUsage, messageOf } from '../../shared/errors.ts';
import type { Tool } from '../../shared/jobs.ts';
import type { JsonObject } from '../../shared/json.ts';
import { isUnknownMethod } from '../client/json-rpc.ts';
import type { RequestSpec } from '../client/requests.ts';
import type { Session } from '../client/session.ts';

const text = z.string().optional().catch(undefined);
const promptArguments = z
  .array(z.object({ name: z.string(), description: text, required: z.unknown().optional() }))
  .catch([]);
const described = z.looseObject({ name: text, title: text, description: text });

interface Source {
  kind: Entry['kind'];
  method: string;
  key: string;
  /** The field that an entry is known by. */
  nameKey: string;
}

const SOURCES: Record<Exclude<ListName, 'tools'>, Source[]> = {
  resources: [
    { kind: 'resource', method: 'resources/list', key: 'resources', nameKey: 'uri' },
    {
      kind: 'template',
      method: 'resources/templates/list',
      key: 'resourceTemplates',
      nameKey: 'uriTemplate',
    },
  ],
  prompts: [{ kind: 'prompt', method: 'prompts/list', key: 'prompts', nameKey: 'name' }],
};

export async function readList(session: Session, list: ListName): Promise<EntryList> {
  if (list === 'tools') {
    session.rejectedTools.clear();
    return toolList(session, await session.listTools());
  }
  const parts = await Promise.all(SOURCES[list].map((source) => readSource(session, source)));
  return {
    entries: parts.flatMap(({ entries }) => entries),
    problems: parts.flatMap(({ problems }) => problems),
  };
}

export function toolList({ rejectedTools }: Session, tools: readonly Tool[]): EntryList {
  return {
    entries: tools.map(({ ...tool }) => ({
      kind: 'tool',
      name: tool.name,
      title: text.parse(tool.annotations?.title),
      description: tool.description,
      inputSchema: tool.inputSchema ?? {},
      definition: tool,
    })),
    problems: [...rejectedTools].map(([name, problem]) => `${name} is left out: ${problem}.`),
  };
}

async function readSource(session: Session, { kind, method, key, nameKey }: Source): Promise<EntryList> {
  try {
    const listed = (await session.listAll(method, key)).entries;
    const entries = listed.flatMap((item): Entry[] => {
      const definition = described.safeParse(item).data;
      const name = definition?.[nameKey];
      if (!definition || typeof name !== 'string') return [];
      const { title = definition.name, description } = definition;
      return [{ kind, name, title, description, inputSchema: schemaOf(kind, name, definition), definition }];
    });
    const nameless = entries.length < listed.length;
    return {
      entries,
      problems: nameless ? [`${method} gave entries with no ${nameKey}, which are left out.`] : [],
    };
  } catch (error) {
    const noTemplates = kind === 'template' && isUnknownMethod(error);
    return { entries: [], problems: noTemplates ? [] : [`${method} failed: ${messageOf(error)}`] };
  }
}

function schemaOf(kind: Entry['kind'], name: string, definition: JsonObject): JsonObject {
  const fields = promptArguments.parse(kind === 'template' ? variablesOf(name) : definition.arguments);
  return {
    type: 'object',
    properties: Object.fromEntries(
      fields.map(({ name, description }) => [name, { type: 'string', description }]),
    ),
    required: fields.filter(({ required }) => required === true).map(({ name }) => name),
  };
}

/** A template that cannot be read has none. Using it says why. */
function variablesOf(template: string): JsonObject[] {
  try {
    return new UriTemplate(template).variableNames.map((name) => ({ name }));
  } catch {
    return [];
  }
}

/** The request that uses an entry with these arguments. */
export function requestFor({ kind, name, args }: Invocation, tool: Tool | undefined): RequestSpec {
  const values = JSON.parse(args);
  if (kind === 'resource') return { method: 'resources/read', params: { uri: name } };
  if (kind === 'template') return { method: 'resources/read', params: { uri: expand(name, values) } };
  // A line break is never inside a JSON string, and would end the message on stdio.
  const argumentsText = args
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .join('');
  const method = kind === 'tool' ? 'tools/call' : 'prompts/get';
  return { method, params: { name, arguments: values }, argumentsText, tool };
}

function expand(template: string, values: Record<string, string>): string {
  try {
    return new UriTemplate(template).expand(values);
  } catch (error) {
    throw badUsage(`The URI template cannot be filled in: ${messageOf(error)}.`, 'It must follow RFC 6570.');
  }
}
