import type { Command } from 'commander';

export function declareLoadCommands(program: Command, signal: AbortSignal): void {
  program
    .command('run')
    .description("run a config file's scenario, and judge it by its thresholds")
    .requiredOption('-c, --config <file>', 'the TOML file; example-config prints one')
    .option('--output-dir <folder>', 'in place of report_dir in the file')
    .option('--capture-stderr', "keep the server's stderr in server-stderr.log")
    .option('--tee-stderr', 'keep it, and show it as it comes')
    .option('--json', 'print the result as JSON')
    .action(async (flags) => {
      process.exitCode = await (await import('./run.ts')).runConfigFile(flags, signal);
    });
}
