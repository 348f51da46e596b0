import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PATIENT, probe } from '../support/cli.ts';
import { projectRoot, scratchFolder } from '../support/files.ts';

test.concurrent.each([
  ['server-everything', 'echo', () => ({ message: 'hello' })],
  ['server-filesystem', 'list_directory', (folder) => ({ path: folder })],
  ['server-memory', 'read_graph', () => ({})],
])('%s passes 20 calls to %s at once', async (name, tool, args) => {
  const folder = scratchFolder();
  const entry = join(projectRoot, 'node_modules', '@modelcontextprotocol', name, 'dist', 'index.js');
  const { result, code } = await probe(
    [process.execPath, entry, ...(name === 'server-filesystem' ? [folder] : [])],
    [...PATIENT, '--tool', tool, '--args', JSON.stringify(args(folder)), '--concurrent', '20'],
  );
  expect(result).toMatchObject({ passed: true, findings: [], throughput: { successful_requests: 20 } });
  expect(code).toBe(0);
});
