import { joinCommand } from './command-line.ts';
import { PRODUCT_NAME } from './package.ts';
import type { TapRequest } from './tap.ts';

export const TAP_CLIENTS = [
  'claude-desktop',
  'claude-code',
  'cursor',
  'vscode',
  'windsurf',
  'codex',
  'gemini',
  'zed',
] as const;
export type TapClient = (typeof TAP_CLIENTS)[number];

/** A config file needs a port that stays the same. */
const SUGGESTED_PORT = 7_431;
const SERVER_NAME = 'my-server';

interface ClientFormat {
  label: string;
  file: string;
  root: string;
  /** Whether an entry names its transport. */
  typed?: boolean;
  remote(url: string, sse: boolean): object;
}

const plainUrl = (url: string): object => ({ url });
const typedUrl = (url: string, sse: boolean): object => ({ type: sse ? 'sse' : 'http', url });

const FORMATS: Record<TapClient, ClientFormat> = {
  'claude-desktop': {
    label: 'Claude Desktop',
    file: 'claude_desktop_config.json',
    root: 'mcpServers',
    remote: (url) => ({ command: 'npx', args: ['mcp-remote', url] }),
  },
  'claude-code': { label: 'Claude Code', file: '.mcp.json', root: 'mcpServers', remote: typedUrl },
  cursor: { label: 'Cursor', file: '.cursor/mcp.json', root: 'mcpServers', remote: plainUrl },
  vscode: { label: 'VS Code', file: '.vscode/mcp.json', root: 'servers', typed: true, remote: typedUrl },
  windsurf: {
    label: 'Windsurf',
    file: '~/.codeium/windsurf/mcp_config.json',
    root: 'mcpServers',
    remote: (serverUrl) => ({ serverUrl }),
  },
  codex: { label: 'Codex', file: '~/.codex/config.toml', root: 'mcp_servers', remote: plainUrl },
  gemini: {
    label: 'Gemini CLI',
    file: '~/.gemini/settings.json',
    root: 'mcpServers',
    remote: (url, sse) => (sse ? { url } : { httpUrl: url }),
  },
  zed: { label: 'Zed', file: '~/.config/zed/settings.json', root: 'context_servers', remote: plainUrl },
};

export interface TapSnippet {
  client: TapClient;
  label: string;
  file: string;
  text: string;
  /** The proxy, which the user starts before the client connects. */
  runFirst?: string;
}

export interface SnippetOptions extends Pick<TapRequest, 'command' | 'url' | 'port'> {
  /** The words that start this program. */
  launcher?: string[];
  /** Further flags of `tap`. */
  flags?: string[];
}

/** The entry that puts `tap` in a server's place, in a client's own format. */
export function tapSnippet(client: TapClient, options: SnippetOptions): TapSnippet {
  const { command, url, launcher = [PRODUCT_NAME], flags = [] } = options;
  const { label, file, root, typed, remote } = FORMATS[client];
  const port = options.port || SUGGESTED_PORT;
  const proxyFlags = url ? ['--url', url, '--port', String(port)] : [];
  const words = [...launcher, 'tap', ...proxyFlags, ...flags, ...(command ? ['--', ...command] : [])];
  const path = url && new URL(url).pathname;
  const entry = path
    ? remote(`http://127.0.0.1:${port}${path}`, /\/sse\/?$/.test(path))
    : { type: typed ? 'stdio' : undefined, command: words[0], args: words.slice(1) };
  const fields = Object.entries(entry).filter(([, value]) => value !== undefined);
  const literal = (value: unknown): string =>
    Array.isArray(value) ? `[${value.map(literal).join(', ')}]` : JSON.stringify(value);
  const text = file.endsWith('.toml')
    ? [`[${root}.${SERVER_NAME}]`, ...fields.map(([key, value]) => `${key} = ${literal(value)}`)].join('\n')
    : `{\n  "${root}": {\n    "${SERVER_NAME}": {\n${fields.map(([key, value]) => `      "${key}": ${literal(value)}`).join(',\n')}\n    }\n  }\n}`;
  return { client, label, file, text, runFirst: url && joinCommand(words) };
}
