import type { GoldenResult } from '../../shared/golden.ts';
import { type CaseRow, caseRows, goldenSummary, hasBaseline } from './golden-facts.ts';
import { oneLine } from './printable.ts';
import { STATUS_LABELS } from './result-facts.ts';
import { type Screen, TerminalStyle } from './terminal-style.ts';

const MAX_OUTCOMES = 4;

export function renderGolden(result: GoldenResult, screen: Screen): string {
  const style = new TerminalStyle(screen);
  const { bold, dim } = style.colors;
  const status = result.passed ? 'passed' : 'failed';
  const verdict = hasBaseline(result) ? `${bold(style.status(status, STATUS_LABELS[status]))} ` : '';
  const blocks = [
    [dim('Rate  95% interval  Case'), ...caseRows(result).flatMap((row) => caseLines(row, style))],
    (result.notes ?? []).flatMap((note) => style.paragraph(`${dim('Note:')} `, note)),
    style.paragraph(verdict, goldenSummary(result)),
  ];
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

function caseLines(row: CaseRow, style: TerminalStyle): string[] {
  const { bold, dim, green, yellow, red } = style.colors;
  const paint = { good: green, warn: yellow, bad: red }[row.tone];
  const comparison = [row.baseline && `was ${row.baseline}`, row.change].filter(Boolean).join(': ');
  const head = `${paint(row.rate.padStart(4))}  ${row.interval.padEnd(12)}  ${bold(oneLine(row.id))}`;
  const indent = ' '.repeat(20);
  const outcomes = row.outcomes.slice(0, MAX_OUTCOMES).flatMap(({ count, pass, reason, choice }) => {
    const lead = `${count}× `;
    const room = style.width - indent.length - lead.length;
    const chosen = dim(style.clip(choice || 'no tool', room));
    if (pass) return [`${dim(lead)}${chosen}`];
    return [`${lead}${style.clip(reason, 2 * room)}`, ...(choice ? [' '.repeat(lead.length) + chosen] : [])];
  });
  const hidden = row.outcomes.length - MAX_OUTCOMES;
  if (hidden > 0) outcomes.push(dim(`and ${hidden} more in the JSON`));
  return [
    comparison ? `${head}  ${(row.regressed ? red : dim)(comparison)}` : head,
    ...outcomes.map((line) => indent + line),
  ];
}
