import type { Finding, SourceExcerpt } from '../../../shared/findings.ts';
import type { Location, Stack } from '../../../shared/stacks.ts';
import { type Markup, markup } from '../markup.ts';
import { findingTitle, numberedLines, stackTitle } from '../result-facts.ts';
import { bullets, hint, prose, stderrBlock } from './text.ts';

const TONES = { error: 'bad', warning: 'warn', info: 'neutral' } as const;

export function findingsSection(findings: Finding[]): Markup | undefined {
  if (findings.length === 0) return undefined;
  return markup`<section aria-label="Findings"><h2>Findings</h2>${findings.map(findingArticle)}</section>`;
}

function findingArticle(finding: Finding): Markup {
  const { kind, severity, location, evidence } = finding;
  const { stacks = [] } = evidence;
  return markup`
<article class="finding">
<h3><span class="badge" data-tone="${TONES[severity]}">${severity}</span> <code>${findingTitle(finding)}</code></h3>
<p>${prose(finding.summary)}</p>
${location && sourceFigure(location, evidence.source)}
${bullets(evidence.observations)}
${hint(finding.hint)}
${finding.reproduce && markup`<p>To see it again: <code>${finding.reproduce}</code></p>`}
${stderrBlock(evidence.stderr, kind === 'crashed')}
${stacks.length > 0 && markup`<details><summary>Stacks, innermost frame first</summary>${stacks.map(stackBlock)}</details>`}
</article>`;
}

function sourceFigure({ file, line, function: name }: Location, source: SourceExcerpt | undefined): Markup {
  const lines = (source ? numberedLines(source, line, source.lines.length) : []).map(
    ({ number, text, marked }) =>
      markup`<span class="line${marked && ' marked'}" data-number="${number}">${text}\n</span>`,
  );
  return markup`<figure class="source"><figcaption><code>${file}:${line}</code> in <code>${name}</code></figcaption>${
    lines.length > 0 && markup`<pre>${lines}</pre>`
  }</figure>`;
}

function stackBlock(stack: Stack): Markup {
  const frames = stack.frames.map(
    ({ own, function: name, file, line }) =>
      markup`<span class="frame${own && ' own'}">${name}  ${file}:${line}\n</span>`,
  );
  return markup`<h4>${stackTitle(stack)}</h4>${frames.length > 0 && markup`<pre>${frames}</pre>`}`;
}
