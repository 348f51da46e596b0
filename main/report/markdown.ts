import { joinCommand } from '../../shared/command-line.ts';
import type { Finding } from '../../shared/findings.ts';
import type { RunResult } from '../../shared/run-result.ts';
import type { Stack } from '../../shared/stacks.ts';
import { formatMs } from '../../shared/wording.ts';
import { block, code, text } from './markdown-text.ts';
import { callCounts, numberedLines, verdictLabel } from './result-facts.ts';

export function renderMarkdown(result: RunResult): string {
  const { error } = result;
  const sections = [
    `# ${verdictLabel(result)}: ${text(result.summary)}`,
    ...(error ? [`**Hint:** ${text(error.hint)}`, ...stderrSection(error.stderr)] : []),
    ...result.findings.flatMap(findingSections),
    '## Run',
    runTable(result),
  ];
  return `${sections.join('\n\n')}\n`;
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

function describeStack({ name, pid, activity, count, waits_for, frames }: Stack): string {
  const alike = count > 1 ? ` and ${count - 1} like it` : '';
  const wait = waits_for ? ` on ${[waits_for.kind, waits_for.name].filter(Boolean).join(' ')}` : '';
  const rows = frames.map(
    (frame) => `${frame.own ? '*' : ' '} ${frame.function}  ${frame.file}:${frame.line}`,
  );
  return [`${name}${alike}, process ${pid}: ${activity}${wait}`, ...rows].join('\n');
}

function runTable(result: RunResult): string {
  const { server, scenario, latency_ms: latency, process: usage } = result;
  const percentiles = (['p50', 'p95', 'p99', 'max'] as const).map(
    (key) => `${key} ${formatMs(latency[key])}`,
  );
  const rows: [string, string | false | undefined][] = [
    ['Run', code(result.run_id)],
    ['Started', `${result.started_at}, took ${formatMs(result.duration_secs * 1_000)}`],
    ['Server', code(joinCommand([server.command, ...server.args]))],
    ['Calls itself', server.name && text(`${server.name} ${server.version ?? ''}`)],
    ['Protocol', server.protocol_version],
    ['Tool', scenario.tool && code(scenario.tool)],
    ['Slow after', scenario.hang_threshold_ms !== undefined && formatMs(scenario.hang_threshold_ms)],
    ['Grace period', scenario.grace_period_ms !== undefined && formatMs(scenario.grace_period_ms)],
    [
      'Calls',
      callCounts(result)
        .map(([label, count]) => `${count} ${label}`)
        .join(', '),
    ],
    ['Latency', latency.count > 0 && percentiles.join(', ')],
    [
      'Process tree',
      usage.peak_rss_mb > 0 && `${usage.peak_rss_mb} MB at peak, ${usage.avg_cpu_pct}% of a core`,
    ],
  ];
  const filled = rows.flatMap(([name, value]) =>
    value ? `| ${name} | ${value.replace(/\\?\|/g, '\\|')} |` : [],
  );
  return ['| | |', '|---|---|', ...filled].join('\n');
}
