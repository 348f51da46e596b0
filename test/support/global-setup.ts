import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function setup({ provide }) {
  // Tests read the CLI's output as plain text.
  delete process.env.FORCE_COLOR;
  // With this set, each of the thousand Node processes that the tests start first parses every root certificate.
  delete process.env.NODE_EXTRA_CA_CERTS;

  const scratchRoot = mkdtempSync(join(tmpdir(), 'mcp-workbench-test-'));
  provide('scratchRoot', scratchRoot);
  return () => rmSync(scratchRoot, { recursive: true, force: true });
}
