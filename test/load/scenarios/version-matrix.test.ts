import { expect, test } from 'vitest';
import { serverTable } from '../../support/load.ts';
import { clientFixture } from '../../support/servers.ts';
import { errorsOf, runOnPlain, runScenario } from './fixtures.ts';

const matrix = { type: 'version_matrix', tool: 'echo', args: { text: 'hi' }, calls_per_version: 2 };

test.concurrent('an older server is not at fault for the revisions that it lacks', async () => {
  const { result, linesRead, code } = await runOnPlain(['ignores-discover'], matrix);
  expect(result.tables[0].rows.map((row) => row.slice(0, 4))).toEqual([
    ['2024-11-05', '2025-06-18', 2, 0],
    ['2025-03-26', '2025-03-26', 2, 0],
    ['2025-06-18', '2025-06-18', 2, 0],
    ['2025-11-25', '2025-06-18', 2, 0],
    ['2026-07-28', '2025-06-18', 2, 0],
  ]);
  expect(result.details.supported_versions).toEqual(['2025-03-26', '2025-06-18']);
  expect(linesRead).toHaveLength(5);
  expect(code).toBe(0);
});

test.concurrent('a listed revision must be spoken, and calls must work under it', async () => {
  const versions = ['2025-03-26', '2025-06-18', '2026-07-28'];
  const { result, code } = await runOnPlain(['breaks-old'], { ...matrix, versions });
  expect(errorsOf(result)).toMatchObject([
    { kind: 'version-unsupported', summary: expect.stringContaining('agreed to 2025-03-26') },
    { kind: 'version-unsupported', summary: 'The server offers 2025-06-18 in place of 2026-07-28.' },
  ]);
  expect(code).toBe(1);
});

test.concurrent('a server that refuses the handshake speaks only the stateless revision', async () => {
  const versions = ['2025-11-25', '2026-07-28'];
  const { result } = await runScenario(serverTable(clientFixture('v2.js', 'stateless')), {
    ...matrix,
    versions,
  });
  expect(result.details.supported_versions).toEqual(['2026-07-28']);
  expect(errorsOf(result)).toMatchObject([{ summary: 'The server refuses 2025-11-25.' }]);
});
