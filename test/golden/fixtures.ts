import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/files.ts';

export const tool = (name: string, properties = {}, description = `What ${name} does.`) => ({
  name,
  description,
  inputSchema: { type: 'object', properties },
});

/** A result as mcp-regression-lab writes it, from each case's tries. */
export const labResult = (tries: Record<string, boolean[]>, model = 'tiny') => ({
  model,
  repeat: Object.values(tries)[0].length,
  ranAt: '2026-01-02T03:04:05.000Z',
  cases: Object.entries(tries).map(([id, passes]) => ({
    id,
    expectTool: 'get_note',
    passRate: passes.filter(Boolean).length / passes.length,
    runs: passes.map((pass) => ({ pass, reason: pass ? 'ok' : 'no tool called' })),
  })),
});

/** A new folder with these files, as JSON unless they are text. */
export function folderWith(files: Record<string, unknown>) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return folder;
}

export const failureOf = (promise: Promise<unknown>) =>
  promise.then(
    (value) => Promise.reject(new Error(`It did not fail: ${JSON.stringify(value)}`)),
    ({ code, message, hint }) => ({ code, message, hint }),
  );
