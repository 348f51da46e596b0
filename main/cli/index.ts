#!/usr/bin/env node
import { CommanderError } from 'commander';
import { toErrorReport, WorkbenchError } from '../../shared/errors.ts';
import { EXIT } from './exit-codes.ts';
import { buildProgram } from './program.ts';

const stop = new AbortController();
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  // The first signal lets the command end its servers and save what it has. A second one ends it at once.
  process.once(name, () => stop.abort());
}
// A reader such as `head` may leave early, and the servers must still be stopped.
process.stdout.on('error', () => {});
process.stderr.on('error', () => {});

try {
  const words = process.argv.slice(2);
  await buildProgram(stop.signal).parseAsync(words.length > 0 ? words : ['ui'], { from: 'user' });
} catch (thrown) {
  if (thrown instanceof CommanderError && thrown.exitCode === 0) {
    process.exitCode = EXIT.passed;
  } else {
    const { printError } = await import('./output.ts');
    printError(
      toErrorReport(thrown instanceof CommanderError ? usageError(thrown) : thrown),
      process.argv.includes('--json'),
    );
    process.exitCode = EXIT.couldNotRun;
  }
}

function usageError({ code, message }: CommanderError): WorkbenchError {
  const cause = code === 'commander.help' ? 'No command was given.' : message.replace(/^error: /, '');
  return new WorkbenchError({
    code: 'bad-usage',
    message: cause.charAt(0).toUpperCase() + cause.slice(1),
    hint: 'Add --help to see the commands and their flags. Quote a value that has spaces in it.',
  });
}
