import type { Finding } from '../../../../../shared/findings.ts';
import { comparable } from '../../../../load/analysis/json-difference.ts';
import type { Call } from '../../../../load/engine/call.ts';
import { quoteReply } from '../../../../load/engine/call-log.ts';
import type { Subject } from '../../../subject.ts';
import { succeeded } from '../../../trial.ts';

export const OPENING = 'caf';
const VISIBLE = `${OPENING}é Á あ 😍`;
/**
 * Characters of two, three and four bytes, with 0x81 and 0x8D, which cp1252 lacks. U+2028 is left out: clients hardly
 * send it, and Node 24's own readline ends a line there.
 */
export const TEXT = `${VISIBLE} fin`;

/** Both ends must be there, since a tool may rightly cut a text short in the middle of a character. */
const MISREAD = /caf(?=[^"]{0,80}fin)[^"]{0,16}?(?:\uFFFD|Ã©|Ã\u0083|├⌐|Г©|√©)/i;
const REPLACED = /caf[é?] [Á?] \?{1,3} \?{1,4} /;

/** The same request with its text in both forms. */
export interface Pair {
  escaped: Call;
  raw: Call;
}

export type TextFault = 'refused' | 'misread' | 'miswritten' | 'replaced' | 'differs';

export function replyOf({ result, failure }: Call): string {
  return JSON.stringify(result ? comparable(result) : (failure?.message ?? ''));
}

/** A tool that transforms or ignores its input does so to both forms alike. */
export function faultOf({ escaped, raw }: Pair, inArgument: boolean): TextFault | undefined {
  if ((succeeded(escaped) && !succeeded(raw)) || (escaped.result && !raw.result)) return 'refused';
  const [expected, actual] = [replyOf(escaped), replyOf(raw)];
  if (actual.includes(VISIBLE)) return undefined;
  if (MISREAD.test(actual) && MISREAD.test(expected)) return 'miswritten';
  if (MISREAD.test(actual) || expected.includes(VISIBLE)) return 'misread';
  if (REPLACED.test(actual)) return 'replaced';
  return inArgument && succeeded(escaped) && expected !== actual ? 'differs' : undefined;
}

const HINTS = {
  split:
    'Each read is decoded by itself. Join the bytes first, or use setEncoding("utf8") in Node and an incremental decoder in Python.',
  read: 'MCP is always UTF-8. Read requests as that: sys.stdin.reconfigure(encoding="utf-8") in Python, setEncoding("utf8") in Node.',
  written:
    'Look for a place that encodes or decodes with another character set: stdout, a file, a database or a child process. Name UTF-8 there.',
};

export function textFinding(subject: Subject, fault: TextFault, pair: Pair, split: boolean): Finding {
  const { redactor } = pair.raw.link.server;
  const tool = redactor.name(subject.name);
  const [escaped, raw] = [quoteReply(pair.escaped, redactor), quoteReply(pair.raw, redactor)];
  const when = split ? 'a character arrives in two reads' : 'it is sent as plain UTF-8, as most clients do';
  const summary = {
    refused: `${tool} fails on non-ASCII text when ${when}: ${raw}`,
    misread: `Non-ASCII text comes back from ${tool} altered when ${when}: ${raw}`,
    differs: `Non-ASCII text reaches ${tool} altered when ${when}: the same text in \\u escapes gives another result.`,
    miswritten: `Non-ASCII text comes back from ${tool} altered: ${raw}`,
    replaced: `Non-ASCII text comes back from ${tool} as question marks: ${raw}`,
  }[fault];
  return {
    kind: fault === 'refused' ? 'call-failed' : 'text-corrupted',
    // A tool may be meant to give ASCII.
    severity: fault === 'replaced' ? 'warning' : 'error',
    tool: subject.isTool ? tool : undefined,
    trigger: 'non-ascii',
    summary,
    hint: HINTS[fault === 'miswritten' || fault === 'replaced' ? 'written' : split ? 'split' : 'read'],
    evidence: {
      observations: [
        `The text was "${TEXT}".`,
        `In \\u escapes it got: ${escaped}`,
        `As UTF-8${split ? ', with the "é" parted between two writes,' : ''} it got: ${raw}`,
        ...(split ? ['Written in one piece, it passes. Any large request arrives in several.'] : []),
      ],
    },
  };
}
