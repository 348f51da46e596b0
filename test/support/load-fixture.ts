import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { serverFile } from './files.ts';
import { runConfig, serverTable } from './load.ts';
import { freePort, urlAt } from './servers.ts';

export const loadServer = (...args: string[]) =>
  serverTable([process.execPath, serverFile('load', 'server.js'), ...args]);

export async function httpLoadServer() {
  const port = await freePort();
  return { ...loadServer(String(port)), url: urlAt(port) };
}

/** A sustained load on the fixture, with a patience that a loaded machine cannot exhaust. */
export const sustain = (scenario: object, { thresholds = {}, ...tables } = {}) =>
  runConfig({
    server: loadServer(),
    scenario: { type: 'sustained', duration: '500ms', ...scenario },
    thresholds: { hang_timeout: '30s', ...thresholds },
    ...tables,
  });

/** What the fixture wrote down of the calls that it got. */
export const received = ({ cwd }) =>
  readFileSync(join(cwd, 'calls.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export const findingOf = ({ result }, kind: string) =>
  result.findings.find((finding) => finding.kind === kind);
