import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { runResultSchema } from '../../shared/run-result.ts';
import { startCli } from './cli.ts';
import { scratchFolder } from './files.ts';

type Config = string | Record<string, unknown>;
type CliOptions = Parameters<typeof startCli>[1];

/** The `[server]` table for a command, with time to start on a loaded machine. */
export const serverTable = ([command, ...args]: string[]) => ({ command, args, startup_timeout: '60s' });

/** Writes `bench.toml` from its text or its tables, and starts `run` on it in that folder. */
export function startConfig(config: Config, flags: string[] = [], options: CliOptions = {}) {
  const { cwd = scratchFolder() } = options;
  writeFileSync(join(cwd, 'bench.toml'), typeof config === 'string' ? config : stringify(config));
  return startCli(['run', '--config', 'bench.toml', ...flags], { ...options, cwd });
}

/** Runs a config with `--json`, and checks the result against its schema. */
export async function runConfig(config: Config, flags: string[] = [], options?: CliOptions) {
  const output = await startConfig(config, ['--json', ...flags], options).finished;
  const parsed = runResultSchema.safeParse(JSON.parse(output.stdout));
  if (!parsed.success) throw new Error(`Not a run result: ${output.stdout}\n${parsed.error}`);
  return { ...output, result: parsed.data };
}
