// biome-ignore-all lint/suspicious/noTemplateCurlyInString: clients write their variables this way
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PATIENT, runCli } from '../support/cli.ts';
import { HOME_VARIABLES, projectRoot, scratchFolder } from '../support/files.ts';

const SECRET = 'plain-looking-4f9a1c77e2';
const memory = join(
  projectRoot,
  'node_modules',
  '@modelcontextprotocol',
  'server-memory',
  'dist',
  'index.js',
);

function probeFrom(name: string, variables = {}) {
  const cwd = scratchFolder();
  const notes = { command: process.execPath, args: [memory, '${LICENCE}'] };
  writeFileSync(join(cwd, '.mcp.json'), JSON.stringify({ mcpServers: { notes } }));
  const env = { ...Object.fromEntries(HOME_VARIABLES.map((folder) => [folder, cwd])), ...variables };
  const flags = ['--tool', 'read_graph', '--startup-timeout', '60s', ...PATIENT];
  return runCli(['deadlock-probe', '--from', name, ...flags], { cwd, env });
}

test.concurrent('--from probes the server, and a value filled into its arguments reaches no file', async () => {
  const { code, stdout, stderr, cwd } = await probeFrom('notes', { LICENCE: SECRET });
  expect(code).toBe(0);
  const written = readdirSync(cwd, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
  expect(written.filter((text) => text.includes('read_graph'))).not.toEqual([]);
  expect([stdout, stderr, ...written].join()).not.toContain(SECRET);
});

test.concurrent.each([
  ['ntoes', 'Hint: Did you mean "notes"?'],
  ['notes', 'Hint: Set LICENCE in this shell first.'],
])('--from %s cannot run, and says what to do', async (name, hint) => {
  const { code, stderr } = await probeFrom(name);
  expect(code).toBe(2);
  expect(stderr).toContain(hint);
});
