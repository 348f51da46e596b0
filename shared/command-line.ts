import { quote, split } from 'shlex';
import { PROBE_DEFAULTS, STARTUP_TIMEOUT_MS } from './defaults.ts';
import { badUsage, messageOf } from './errors.ts';
import type { ProbeRequest } from './jobs.ts';
import { PRODUCT_NAME } from './package.ts';

const SHELL_OPERATORS = new Set(['|', '||', '&&', ';', '>', '>>', '<', '2>', '2>&1', '&']);

/** Splits a command by the shell's quoting rules. On Windows a backslash is part of a path, not an escape. */
export function splitCommand(text: string, { windows = false }: { windows?: boolean } = {}): string[] {
  let words: string[];
  try {
    words = split(windows ? text.replace(/'[^']*'|"[^"]*"|\\/g, keepBackslashes) : text);
  } catch (error) {
    throw badUsage(`The server command cannot be read: ${messageOf(error)}.`, 'Close each quote in it.');
  }
  if (words.length === 0) {
    throw badUsage('The server command is empty.', 'Give the command that starts it: "python server.py".');
  }
  const unquoted = new Set(text.replace(/'[^']*'|"(?:\\.|[^"\\])*"/g, 'quoted').split(/\s+/));
  const operator = words.find((word) => SHELL_OPERATORS.has(word) && unquoted.has(word));
  if (operator) {
    throw badUsage(
      `The server command uses "${operator}", but no shell runs it.`,
      `Set the folder with --cwd and variables with --env, or name the shell: "sh -c '…'".`,
    );
  }
  return words;
}

function keepBackslashes(part: string): string {
  return part.startsWith("'") ? part : part.replaceAll('\\', '\\\\');
}

export function joinCommand(words: readonly string[]): string {
  return words.map(quote).join(' ');
}

/** The CLI command that makes the same run. Values of variables and headers are left for the user to fill in. */
export function probeCommandLine({ target, ...probe }: ProbeRequest): string {
  const flag = (name: string, value: string | number | undefined, fallback?: string | number): string[] =>
    value === undefined || value === fallback ? [] : [name, String(value)];
  const duration = (name: string, ms: number, fallback: number): string[] =>
    ms === fallback ? [] : [name, ms % 1000 === 0 ? `${ms / 1000}s` : `${ms}ms`];
  return joinCommand([
    PRODUCT_NAME,
    'deadlock-probe',
    ...flag('--server', target.command && joinCommand(target.command)),
    ...flag('--url', target.url),
    ...flag('--cwd', target.cwd),
    ...Object.keys(target.env).flatMap((name) => ['--env', name]),
    ...Object.keys(target.headers).flatMap((name) => ['--header', `${name}: VALUE`]),
    ...flag('--protocol', target.protocol, 'auto'),
    ...duration('--startup-timeout', target.startupTimeoutMs, STARTUP_TIMEOUT_MS),
    ...flag('--tool', probe.tool),
    ...flag('--args', JSON.stringify(probe.args), '{}'),
    ...flag('--concurrent', probe.concurrent, PROBE_DEFAULTS.concurrent),
    ...duration('--hang-threshold', probe.hangThresholdMs, PROBE_DEFAULTS.hangThresholdMs),
    ...duration('--grace-period', probe.gracePeriodMs, PROBE_DEFAULTS.gracePeriodMs),
  ]);
}
