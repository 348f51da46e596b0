import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { targetSchema } from '../../shared/target.ts';
import { scratchFolder } from '../support/files.ts';

const home = scratchFolder();
const project = join(home, 'a #1 @project');
const SECRET = 'sk-live-4f9a1c77e2';

// env-paths reads the home folder once, as it loads.
process.env.HOME = home;
process.env.USERPROFILE = home;
const { discoverServers } = await import('../../main/workbench/client-configs/discover.ts');
const { withoutSecrets, withSecrets } = await import('../../main/workbench/window/secrets.ts');

function save(path, content) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), typeof content === 'string' ? content : JSON.stringify(content));
}

const inCursor = (notes) => save('.cursor/mcp.json', { mcpServers: { notes } });
const found = (name = 'notes') => discoverServers().servers.find((server) => server.name === name);
const stored = (name?: string) =>
  withoutSecrets({ id: 'a', target: targetSchema.parse(found(name).target) }).target;

beforeAll(() => {
  mkdirSync(project);
  vi.spyOn(process, 'cwd').mockReturnValue(home);
  for (const name of ['XDG_CONFIG_HOME', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME'])
    vi.stubEnv(name, undefined);
  vi.stubEnv('APPDATA', home);
  vi.stubEnv('LOCALAPPDATA', home);
  vi.stubEnv('NOTES_PLACE', SECRET);
});

test.each([
  [{ command: 'notes', env: { KEY: SECRET } }, { env: { KEY: SECRET } }],
  [{ command: 'notes', args: ['--token', SECRET] }, { command: ['notes', '--token', SECRET] }],
  [{ command: 'notes', args: [`pg://ada:${SECRET}@db/`] }, { command: ['notes', `pg://ada:${SECRET}@db/`] }],
  [{ command: 'notes', args: [`\${env:NOTES_PLACE}`] }, { command: ['notes', SECRET] }],
  [{ url: 'https://notes.test/', headers: { 'X-Id': SECRET } }, { headers: { 'X-Id': SECRET } }],
  [{ url: `https://notes.test/mcp?k=${SECRET}` }, { url: `https://notes.test/mcp?k=${SECRET}` }],
  [{ url: `https://ada:${SECRET}@notes.test/` }, { url: `https://ada:${SECRET}@notes.test/` }],
  [
    { url: `https://notes.test/\${env:NOTES_PLACE}` },
    { url: `https://notes.test/${SECRET}`, env: { NOTES_PLACE: SECRET } },
  ],
])('the secret of %j reaches the server, and neither the page nor the store', (entry, used) => {
  inCursor(entry);

  expect(JSON.stringify([discoverServers(), stored()])).not.toContain(SECRET);
  expect(withSecrets(stored())).toMatchObject(used);
});

test('a secret is read at each use, and one that has moved or gone is refused', () => {
  inCursor({ command: 'notes', args: ['--token', SECRET], env: { KEY: 'old' } });
  const target = stored();

  inCursor({ command: 'notes', args: ['--token', 'rotated-token'], env: { KEY: 'new' } });
  expect(withSecrets(target)).toMatchObject({
    command: ['notes', '--token', 'rotated-token'],
    env: { KEY: 'new' },
  });
  inCursor({ command: 'notes', args: ['-v', '--token', SECRET], env: { KEY: 'new' } });
  expect(() => withSecrets(target)).toThrow('no longer match');
  inCursor(undefined);
  expect(() => withSecrets(target)).toThrow('no longer match');
  save('.cursor/mcp.json', '{');
  expect(() => withSecrets(target)).toThrow('mcp.json cannot be read');
});

test('a URL that was edited does not go to the place that it named before', () => {
  inCursor({ url: `https://notes.test/mcp?k=${SECRET}` });
  const target = stored();

  expect(() => withSecrets({ ...target, url: target.url.replace('notes.test', 'other.test') })).toThrow(
    'no longer match',
  );
});

test('the list joins equal entries, reaches other projects, and names what it cannot use', () => {
  inCursor({ command: 'notes' });
  save('.gemini/settings.json', {
    mcpServers: { notes: { command: 'notes' }, unset: { command: '$NOT_SET' } },
  });
  save('.claude.json', {
    projects: { [project]: { mcpServers: { 'my}db': { command: 'db', env: { KEY: SECRET } } } } },
  });
  save('.codex/config.toml', `key = ${SECRET}`);
  const discovery = discoverServers();

  expect(discovery.servers).toMatchObject([
    { name: 'notes', clients: ['Cursor', 'Gemini CLI'] },
    { name: 'my}db', target: { cwd: project } },
    { name: 'unset', problem: { hint: expect.stringContaining('NOT_SET') } },
  ]);
  expect(discovery.unreadable).toMatchObject([{ file: join(home, '.codex', 'config.toml') }]);
  expect(JSON.stringify(discovery)).not.toContain(SECRET);
  expect(withSecrets(stored('my}db')).env).toEqual({ KEY: SECRET });
});
