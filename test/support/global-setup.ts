import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function setup({ provide }) {
  const scratchRoot = mkdtempSync(join(tmpdir(), 'mcp-workbench-test-'));
  provide('scratchRoot', scratchRoot);
  return () => rmSync(scratchRoot, { recursive: true, force: true });
}
