import { basename } from 'node:path';
import type { Finding } from '../../shared/findings.ts';
import type { RunResult } from '../../shared/run-result.ts';
import { statusOf } from '../../shared/runs.ts';
import { formatMs } from '../../shared/wording.ts';
import { oneLine } from './printable.ts';
import { callCounts, callersOf, numberedLines, verdictLabel } from './result-facts.ts';
import { renderError } from './terminal-error.ts';
import { displayPath, type Screen, TerminalStyle } from './terminal-style.ts';

/** With the line that names the report and the next prompt, this fills a terminal of 24. */
const MAX_LINES = 22;

interface Detail {
  /** Source lines on each side of the marked one. */
  reach: number;
  observations: number;
  stderrLines: number;
}

/** From most to least. The first level at which the summary fits is used. */
const DETAILS: readonly Detail[] = [
  { reach: 3, observations: 4, stderrLines: 8 },
  { reach: 2, observations: 2, stderrLines: 5 },
  { reach: 1, observations: 1, stderrLines: 3 },
  { reach: 0, observations: 0, stderrLines: 3 },
];

export function renderTerminal(result: RunResult, screen: Screen): string {
  if (result.error) return renderError(result.error, screen);
  const style = new TerminalStyle(screen);
  const { findings } = result;
  const layouts = [
    ...DETAILS.map((detail) => ({ detail, shown: findings.length })),
    ...[4, 3, 2, 1].map((shown) => ({ detail: DETAILS.at(-1) as Detail, shown })),
  ];
  let lines: string[] = [];
  for (const { detail, shown } of layouts) {
    lines = [
      ...style.paragraph(
        `${style.colors.bold(style.status(statusOf(result), verdictLabel(result)))} `,
        result.summary,
      ),
      ...findings.slice(0, shown).flatMap((finding, index) => {
        const repeatsHint = finding.hint === findings[index - 1]?.hint;
        return [
          '',
          ...findingLines(finding, detail, style),
          ...(repeatsHint ? [] : style.hint(finding.hint)),
        ];
      }),
      ...(findings.length > shown ? ['', `The report has ${findings.length - shown} more findings.`] : []),
      ...(findings.length > 0 ? [''] : []),
      ...(result.throughput.total_requests > 0 ? [style.colors.dim(countsLine(result))] : []),
    ];
    if (lines.length <= MAX_LINES) break;
  }
  return `${lines.join('\n')}\n`;
}

function findingLines(finding: Finding, detail: Detail, style: TerminalStyle): string[] {
  const { kind, severity, summary, location, evidence } = finding;
  const { bold, dim, red, yellow, cyan } = style.colors;
  const lines = style.paragraph(`${bold((severity === 'error' ? red : yellow)(kind))}: `, summary);
  if (location)
    lines.push(
      `  ${cyan(`${displayPath(location.file)}:${location.line}`)} in ${oneLine(location.function)}`,
    );
  if (location && evidence.source) {
    for (const { gutter, text, marked } of numberedLines(evidence.source, location.line, detail.reach)) {
      const source = style.clip(text, style.width - gutter.length - 3);
      lines.push(
        (marked ? `  ${bold(red(gutter))} ${bold(source)}` : `  ${dim(gutter)} ${source}`).trimEnd(),
      );
    }
  }
  const callers = callersOf(finding).map(
    (frame) => `${frame.function} (${basename(frame.file)}:${frame.line})`,
  );
  if (callers.length > 0 && detail.reach > 0) {
    lines.push(dim(`  ${style.clip(`from ${callers.join(' < ')}`, style.width - 2)}`));
  }
  for (const observation of evidence.observations.slice(0, detail.observations)) {
    lines.push(...style.paragraph('- ', observation).map((line) => dim(`  ${line}`)));
  }
  if (kind === 'crashed' && evidence.stderr) lines.push(...style.stderr(evidence.stderr, detail.stderrLines));
  return lines;
}

function countsLine(result: RunResult): string {
  const { count, p50, max } = result.latency_ms;
  const counts = callCounts(result).map(([label, calls]) => `${calls} ${label}`);
  return `${counts.join(', ')}${count > 0 ? `; median ${formatMs(p50)}, slowest ${formatMs(max)}` : ''}`;
}
