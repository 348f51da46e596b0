import type { Finding } from '../../shared/findings.ts';
import { measuredFacts } from '../../shared/measures.ts';
import { resultTables, type TextTable } from '../../shared/result-tables.ts';
import type { RunResult } from '../../shared/run-result.ts';
import type { Stack } from '../../shared/stacks.ts';
import { block, code, text } from './markdown-text.ts';
import { numberedLines, partialNote, runFacts, stackTitle, verdictLabel } from './result-facts.ts';

export function renderMarkdown(result: RunResult): string {
  const { error } = result;
  const sections = [
    `# ${verdictLabel(result)}: ${text(result.summary)}`,
    partialNote(result),
    ...(error ? [`**Hint:** ${text(error.hint)}`, ...stderrSection(error.stderr)] : []),
    factTable(measuredFacts(result).map(({ label, value }) => [label, text(value)])),
    result.notes.map((note) => `- ${text(note)}`).join('\n'),
    ...resultTables(result).flatMap(tableSection),
    ...result.findings.flatMap(findingSections),
    '## Run',
    factTable(runFacts(result).map((fact) => [fact.label, (fact.code ? codeCell : text)(fact.value)])),
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function findingSections({ kind, severity, summary, hint, location, evidence }: Finding): string[] {
  const { source, observations, stacks = [] } = evidence;
  const lines = location && source ? numberedLines(source, location.line, source.lines.length) : [];
  return [
    `## ${kind} (${severity})`,
    text(summary),
    location ? `${code(`${location.file}:${location.line}`)} in ${code(location.function)}` : '',
    lines.length > 0 ? block(lines.map((line) => `${line.gutter} ${line.text}`).join('\n')) : '',
    `**Hint:** ${text(hint)}`,
    observations.map((observation) => `- ${text(observation)}`).join('\n'),
    ...stderrSection(evidence.stderr),
    ...(stacks.length > 0 ? ["### Stacks\n\nInnermost frame first. `*` marks the server's own code."] : []),
    ...stacks.map((stack) => block(describeStack(stack))),
  ].filter(Boolean);
}

function stderrSection(stderr: string | undefined): string[] {
  return stderr ? ['### The end of stderr', block(stderr)] : [];
}

function describeStack(stack: Stack): string {
  const rows = stack.frames.map(
    (frame) => `${frame.own ? '*' : ' '} ${frame.function}  ${frame.file}:${frame.line}`,
  );
  return [stackTitle(stack), ...rows].join('\n');
}

function tableSection({ title, columns, rows }: TextTable): string[] {
  const lines = [
    columns.map(({ name }) => text(name)),
    columns.map(({ numeric }) => (numeric ? '---:' : '---')),
    ...rows.map(({ cells, tone }) =>
      cells.map((cell) => (tone === 'bad' ? `**${text(cell)}**` : text(cell))),
    ),
  ];
  return [`## ${text(title)}`, table(lines)];
}

function factTable(rows: string[][]): string {
  return table([['', ''], ['---', '---'], ...rows]);
}

function table(rows: string[][]): string {
  return rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** In a table, a bar ends the cell even inside code. */
function codeCell(untrusted: string): string {
  return code(untrusted).replace(/\\*\|/g, '\\|');
}
