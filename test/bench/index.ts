import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { benchDiagnosis, benchHelp, benchSoundServers } from './probe.ts';

const folder = mkdtempSync(join(tmpdir(), 'mcp-workbench-bench-'));
process.env.MCP_WORKBENCH_HOME = folder;
console.log(`Node ${process.versions.node}, ${process.platform}, ${cpus().length} x ${cpus()[0]?.model}\n`);
try {
  for (const bench of [benchHelp, benchSoundServers, benchDiagnosis]) await bench(folder);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
