import { basename } from 'node:path';
import type { Finding } from '../../shared/findings.ts';
import { countOf } from '../../shared/wording.ts';
import { oneLine } from './printable.ts';
import { callersOf, findingTitle, numberedLines } from './result-facts.ts';
import { displayPath, type TerminalStyle } from './terminal-style.ts';

interface Detail {
  /** Source lines on each side of the marked one. */
  reach: number;
  /** How many to keep. The most telling come first. */
  observations: number;
  stderrLines: number;
}

const LEAST: Detail = { reach: 0, observations: 0, stderrLines: 3 };

const MOST: Detail = { reach: 3, observations: 4, stderrLines: 8 };

/** From most to least. */
const DETAILS: readonly Detail[] = [
  MOST,
  { reach: 2, observations: 2, stderrLines: 5 },
  { reach: 1, observations: 1, stderrLines: 3 },
  { reach: 0, observations: 1, stderrLines: 3 },
  LEAST,
];

/** The findings in as much detail as fits `room` lines, each after an empty line. */
export function findingsWithin(room: number, findings: Finding[], style: TerminalStyle): string[] {
  const layouts = [
    ...DETAILS.map((detail) => ({ detail, shown: findings.length })),
    ...[4, 3, 2, 1].map((shown) => ({ detail: LEAST, shown })),
  ];
  let lines: string[] = [];
  for (const { detail, shown } of layouts) {
    const hidden = findings.slice(shown);
    const kinds = [...new Set(hidden.map(({ kind }) => kind))].join(', ');
    lines = [
      ...findings.slice(0, shown).flatMap((finding, index) => {
        const repeatsHint = finding.hint === findings[index - 1]?.hint;
        return [
          '',
          ...findingLines(finding, detail, style),
          ...(repeatsHint ? [] : style.hint(finding.hint)),
        ];
      }),
      ...(kinds ? ['', `The report has ${countOf(hidden.length, 'more finding')}: ${kinds}.`] : []),
    ];
    if (lines.length <= room) break;
  }
  return lines;
}

export function findingInFull(finding: Finding, style: TerminalStyle): string[] {
  // Not wrapped, so that it can be copied.
  const again = finding.reproduce ? [`${style.colors.bold('Again:')} ${oneLine(finding.reproduce)}`] : [];
  return [...findingLines(finding, MOST, style), ...style.hint(finding.hint), ...again];
}

function findingLines(finding: Finding, detail: Detail, style: TerminalStyle): string[] {
  const { kind, severity, summary, location, evidence } = finding;
  const { bold, dim, red, yellow, cyan } = style.colors;
  const lines = style.paragraph(
    `${bold({ error: red, warning: yellow, info: cyan }[severity](findingTitle(finding)))}: `,
    summary,
  );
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
