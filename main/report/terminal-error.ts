import type { ErrorReport } from '../../shared/error-report.ts';
import { oneLine } from './printable.ts';
import { type Screen, TerminalStyle } from './terminal-style.ts';

const STDERR_LINES = 15;

/** The cause and the hint are left for the terminal to wrap, so that each can be searched for as one line. */
export function renderError(
  { message, hint, stderr }: ErrorReport,
  screen: Screen,
  label = 'Error:',
): string {
  const style = new TerminalStyle(screen);
  const { bold, red, cyan } = style.colors;
  const lines = [
    `${bold(red(label))} ${oneLine(message)}`,
    ...(stderr ? style.stderr(stderr, STDERR_LINES) : []),
    `${bold(cyan('Hint:'))} ${oneLine(hint)}`,
  ];
  return `${lines.join('\n')}\n`;
}
