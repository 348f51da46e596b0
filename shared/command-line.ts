import { quote, split } from 'shlex';
import { badUsage, messageOf } from './errors.ts';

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
