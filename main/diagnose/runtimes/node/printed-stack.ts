import { parse } from 'stacktrace-parser';
import type { Frame } from './reports.ts';

/** How many lines, such as an error's properties, may follow a stack that is still the last word. */
const TRAILING_LINES = 12;

/** The frames of a stack as V8 prints it. */
export function parseStack(text: string): Frame[] {
  // Where an error has properties, they open on its last frame's line.
  return parse(text.replace(/ \{\s*$/, '')).flatMap(({ file, methodName, lineNumber, column }) =>
    file && lineNumber ? [{ file, name: bareName(methodName), line: lineNumber, column: column ?? 1 }] : [],
  );
}

/** The stack that a log ends with, if it does. */
export function lastPrintedStack(log: string): string {
  const rows = log.trimEnd().split(/\r?\n/);
  const isFrame = (row: string): boolean => /^\s+at /.test(row);
  const last = rows.findLastIndex(isFrame);
  if (last < rows.length - 1 - TRAILING_LINES) return '';
  const first = rows.findLastIndex((row, index) => index < last && !isFrame(row)) + 1;
  return rows.slice(first, last + 1).join('\n');
}

/** `Pool.take [as handler]` is `take`, as the debugger has it. */
function bareName(printed: string): string {
  const name = printed.replace(/ \[as .*\]$/, '').replace(/^.*[. ]/, '');
  return ['<anonymous>', '<unknown>', 'async'].includes(name) ? '' : name;
}
