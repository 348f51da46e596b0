import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, serverFile } from '../../support/files.ts';
import { runConfig, serverTable } from '../../support/load.ts';

export const fixture = (file: string, ...flags: string[]) =>
  serverTable([process.execPath, serverFile('scenarios', file), ...flags]);

/** With long waits, so that a loaded machine cannot make a sound call slow. */
export const runScenario = (server: object, scenario: object, hang_timeout = '30s') =>
  runConfig({ server, scenario, thresholds: { hang_timeout } });

/** Runs a scenario on `plain.mjs`, and also gives the lines that each of its processes read. */
export async function runOnPlain(faults: string[], scenario: object) {
  const LINES_FILE = join(scratchFolder(), 'lines');
  const output = await runScenario({ ...fixture('plain.mjs', ...faults), env: { LINES_FILE } }, scenario);
  const byProcess = new Map<string, string[]>();
  for (const [, pid, line] of readFileSync(LINES_FILE, 'utf8').matchAll(/^(\d+) (.*)$/gm)) {
    byProcess.set(pid, [...(byProcess.get(pid) ?? []), line]);
  }
  return { ...output, linesRead: [...byProcess.values()] };
}

export const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error');
