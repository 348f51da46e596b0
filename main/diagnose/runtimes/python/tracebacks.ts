import type { Location } from '../../../../shared/stacks.ts';

export interface PrintedStack {
  name: string;
  /** Innermost first. */
  frames: Location[];
}

const FAULT_HEADER = /^(.*) \(most recent call first\):$/;
const FAULT_FRAME = /^ {2}File "(.*)", line (\d+) in (.*)$/;
// The members of an exception group are drawn inside a box.
const TRACEBACK_HEADER = /^[ |+]*(?:Exception Group )?Traceback \(most recent call last\):$/;
const TRACEBACK_FRAME = /^[ |]* {2}File "(.*)", line (\d+)(?:, in (.*))?$/;
const ESCAPE = /\\(?:x[89a-f][0-9a-f]|u[0-9a-f]{4}|U[0-9a-f]{8})/g;

/** The stacks that faulthandler printed, in its order. */
export function parseFaultDump(text: string): PrintedStack[] {
  // faulthandler writes ASCII alone.
  const unescaped = text.replace(ESCAPE, (code) => String.fromCodePoint(Number.parseInt(code.slice(2), 16)));
  return parseStacks(unescaped, FAULT_HEADER, FAULT_FRAME);
}

/** The stacks of the tracebacks in a text, the last one first. */
export function parseTracebacks(text: string): PrintedStack[] {
  return parseStacks(text, TRACEBACK_HEADER, TRACEBACK_FRAME)
    .map(({ name, frames }) => ({ name, frames: frames.toReversed() }))
    .toReversed();
}

function parseStacks(text: string, headerPattern: RegExp, framePattern: RegExp): PrintedStack[] {
  const stacks: PrintedStack[] = [];
  for (const line of text.split(/\r?\n/)) {
    const header = headerPattern.exec(line);
    if (header) stacks.push({ name: header[1] ?? 'Traceback', frames: [] });
    const [, file, number, name = '<module>'] = framePattern.exec(line) ?? [];
    if (file) stacks.at(-1)?.frames.push({ file, line: Number(number), function: name });
  }
  return stacks.filter(({ frames }) => frames.length > 0);
}
