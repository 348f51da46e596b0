import { oneLine } from '../report/printable.ts';
import { TerminalStyle } from '../report/terminal-style.ts';
import { type HealthCheck, runHealthChecks } from '../workbench/health-checks.ts';
import { EXIT } from './exit-codes.ts';
import { printJson, screenOf } from './output.ts';
import { namesTarget, type TargetFlags, targetFromFlags } from './target-flags.ts';

interface DoctorFlags extends TargetFlags {
  runsDir: string;
  json?: boolean;
}

const STDERR_LINES = 10;

export async function runDoctor(flags: DoctorFlags, signal: AbortSignal): Promise<number> {
  const target = namesTarget(flags) ? await targetFromFlags(flags) : undefined;
  const checks = await runHealthChecks({ target, runsDir: flags.runsDir }, signal);
  const passed = checks.every(({ status }) => status !== 'failed');
  if (flags.json) printJson({ passed, checks });
  else process.stdout.write(`${checks.flatMap(checkLines).join('\n')}\n`);
  return passed ? EXIT.passed : EXIT.failed;
}

function checkLines({ name, status, detail, hint, stderr }: HealthCheck): string[] {
  const style = new TerminalStyle(screenOf(process.stdout));
  const { green, red, dim } = style.colors;
  const mark = { ok: green('ok    '), absent: dim('absent'), failed: red('FAILED') }[status];
  return [
    `${mark} ${name.padEnd(14)} ${oneLine(detail)}`,
    ...(stderr ? style.stderr(stderr, STDERR_LINES) : []),
    ...(hint ? style.hint(hint) : []),
  ];
}
