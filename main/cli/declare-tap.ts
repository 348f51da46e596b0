import type { Command } from 'commander';
import { PROBE_DEFAULTS } from '../../shared/defaults.ts';
import { seconds, wholeNumber } from './flag-values.ts';

export function declareTap(program: Command): Command {
  return program
    .command('tap')
    .description('stand between a real client and its server, and diagnose the calls that hang')
    .usage('[options] -- <command...>')
    .argument('[command...]', "the server's command and arguments")
    .option('--trace <file>', 'also write the traffic here, for replay')
    .option('--url <url>', 'be a loopback proxy for this URL; with a command, start that server too')
    .option('--port <n>', "the proxy's port (default: a free one)", wholeNumber)
    .option(
      '--hang-threshold <time>',
      'take stacks of a call after this long',
      seconds(PROBE_DEFAULTS.hangThresholdMs),
    )
    .option(
      '--grace-period <time>',
      'and call it stuck after this much more',
      seconds(PROBE_DEFAULTS.gracePeriodMs),
    )
    .option('--print-config [client]', "only print the entry for a client's config file, or for each client")
    .action(async (command: string[], flags) => (await import('./tap.ts')).runTap(command, flags));
}
