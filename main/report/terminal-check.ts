import type { Finding } from '../../shared/findings.ts';
import type { RunResult } from '../../shared/run-result.ts';
import { statusOf } from '../../shared/runs.ts';
import { partialNote, verdictLabel } from './result-facts.ts';
import { findingInFull } from './terminal-findings.ts';
import { type Screen, TerminalStyle } from './terminal-style.ts';

/** A check prints its findings as they come, so its verdict is last. */

export function renderFindings(findings: readonly Finding[], screen: Screen): string {
  const style = new TerminalStyle(screen);
  return findings
    .filter(({ kind }) => kind !== 'tools-not-checked')
    .map((finding) => `${findingInFull(finding, style).join('\n')}\n\n`)
    .join('');
}

export function renderCheckVerdict(result: RunResult, screen: Screen): string {
  const style = new TerminalStyle(screen);
  const { bold } = style.colors;
  const partial = partialNote(result);
  const unchecked = result.findings.find(({ kind }) => kind === 'tools-not-checked');
  const hint = (result.error ?? unchecked)?.hint;
  const lines = [
    ...result.notes.flatMap((note) => style.paragraph(`${bold('Note:')} `, note)),
    ...(result.notes.length > 0 ? [''] : []),
    ...style.paragraph(`${bold(style.status(statusOf(result), verdictLabel(result)))} `, result.summary),
    ...(partial ? style.paragraph('', partial) : []),
    ...(unchecked?.evidence.observations ?? []).flatMap((refusal) => style.paragraph('- ', refusal)),
    ...(hint ? style.hint(hint) : []),
  ];
  return `${lines.join('\n')}\n`;
}
