import { z } from 'zod';
import type { TransportName } from '../../../shared/protocol.ts';
import { EntryProblem } from './entry-problem.ts';

// People leave the quotes off ports and switches.
const text = z.union([z.string(), z.number(), z.boolean()], { error: 'expected text' }).transform(String);
const texts = z.record(z.string(), text.nullable()).nullish();
const optionalString = z.string().nullish();
const launch = { args: z.array(text).nullish(), env: texts };

/** The fields of all clients together: no two of them give one name different meanings. */
const entrySchema = z.object({
  type: optionalString,
  transport: optionalString,
  transportType: optionalString,
  command: z.union([z.string(), z.object({ path: z.string(), ...launch })], 'expected text').nullish(),
  ...launch,
  envFile: optionalString,
  cwd: optionalString,
  url: optionalString,
  httpUrl: optionalString,
  serverUrl: optionalString,
  headers: texts,
  http_headers: texts,
  env_http_headers: texts,
  bearer_token_env_var: optionalString,
  startup_timeout_sec: z.number().optional(),
  startup_timeout_ms: z.number().optional(),
});

interface LocalEntry {
  command: string;
  args: string[];
  env: Record<string, string>;
  envFile?: string;
  cwd?: string;
}

interface RemoteEntry {
  url: string;
  transport?: TransportName;
  headers: Record<string, string>;
  /** Header names, each with the name of the variable that holds its value. */
  headerVariables: Record<string, string>;
  tokenVariable?: string;
}

/** A server's definition in one shape for all clients, with its variables not yet filled in. */
export type Entry = (LocalEntry | RemoteEntry) & { startupTimeoutMs?: number };

export function parseEntry(definition: unknown): Entry {
  const parsed = entrySchema.safeParse(definition);
  if (!parsed.success) throw invalidEntry(parsed.error);
  const fields = parsed.data;
  const startupTimeoutMs =
    fields.startup_timeout_sec === undefined ? fields.startup_timeout_ms : fields.startup_timeout_sec * 1000;
  const type = fields.type ?? fields.transport ?? fields.transportType;
  const url = fields.httpUrl || fields.serverUrl || fields.url;

  if (type && !/^(stdio|http|streamable[-_]?http|sse|ws|websocket)$/i.test(type))
    throw unsupportedTransport(type);
  if (url && !(type === 'stdio' && fields.command)) {
    return {
      url,
      // Left to detection otherwise, since clients also use `sse` for Streamable HTTP and the other way round.
      transport: /^(ws|websocket)$/i.test(type ?? '') ? 'ws' : undefined,
      headers: withoutNulls({ ...fields.headers, ...fields.http_headers }),
      headerVariables: withoutNulls(fields.env_http_headers),
      tokenVariable: fields.bearer_token_env_var ?? undefined,
      startupTimeoutMs,
    };
  }
  // Older versions of Zed nest the arguments and variables inside `command`.
  const { path, args, env } =
    fields.command && typeof fields.command === 'object'
      ? fields.command
      : { ...fields, path: fields.command };
  if (!path?.trim()) {
    throw new EntryProblem(
      'has neither a command nor a URL',
      'If an extension starts this server, give its command with --server.',
    );
  }
  return {
    command: path,
    args: args ?? [],
    env: withoutNulls(env),
    envFile: fields.envFile ?? undefined,
    cwd: fields.cwd ?? undefined,
    startupTimeoutMs,
  };
}

export function invalidEntry({ issues }: z.ZodError): EntryProblem {
  const problems = issues.map(({ path, message }) =>
    [path.join('.'), message.replace('Invalid input: ', '')].filter(Boolean).join(': '),
  );
  return new EntryProblem(`is not valid (${problems.join('; ')})`, 'Correct it in that file.');
}

export function unsupportedTransport(name: string): EntryProblem {
  return new EntryProblem(
    `uses the "${name}" transport, which is not supported`,
    'Reach the server over stdio with --server, or over HTTP or WebSocket with --url.',
  );
}

function withoutNulls(values: z.infer<typeof texts>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values ?? {}).flatMap(([name, value]) => (value === null ? [] : [[name, value]])),
  );
}
