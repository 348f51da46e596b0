import type { ContractFinding } from '../../../shared/contract.ts';
import { countOf } from '../../../shared/wording.ts';
import { asset, framePage } from '../html/frame.ts';
import { factList, section } from '../html/sections.ts';
import { prose } from '../html/text.ts';
import { type Markup, markup } from '../markup.ts';
import {
  type ContractReport,
  filesOf,
  keyFigures,
  type ReviewPart,
  reviewParts,
  sourceFacts,
  verdictOf,
} from './facts.ts';
import { goldenSection } from './golden-html.ts';

const TONES = { breaking: 'bad', warning: 'warn', changed: 'neutral' } as const;
/** Past this, a list opens with a count of each rule and folds its end away, so that the next section can be found. */
const OPEN_FINDINGS = 20;

export function renderContractHtml(report: ContractReport): Promise<string> {
  const { label, tone, summary } = verdictOf(report);
  const { changes, lint, accepted } = reviewParts(report);
  return framePage({
    title: `${label}: ${summary}`,
    styles: [asset('contract.css')],
    scripts: [],
    body: markup`<header>
<p class="context"><span class="badge" data-tone="${tone}">${label}</span> ${filesOf(report)}</p>
<h1>${summary}</h1>
${factList('figures', keyFigures(report))}
</header>
${changes && reviewSection(changes)}
${report.golden && goldenSection(report.golden)}
${[lint, accepted].map((part) => part && reviewSection(part))}
${section('Sources', factList('facts', sourceFacts(report)))}`,
  });
}

function reviewSection({ title, findings, empty }: ReviewPart): Markup {
  if (findings.length === 0) return section(title, markup`<p class="aside">${empty}</p>`);
  const folded = findings.slice(OPEN_FINDINGS);
  return section(
    title,
    markup`${folded.length > 0 && ruleCounts(findings)}${findingList(findings.slice(0, OPEN_FINDINGS))}${
      folded.length > 0 &&
      markup`<details class="rest"><summary>${countOf(folded.length, 'more finding')}</summary>${findingList(folded)}</details>`
    }`,
  );
}

function ruleCounts(findings: ContractFinding[]): Markup {
  const counts = new Map<string, ContractFinding & { count: number }>();
  for (const finding of findings) {
    const key = `${finding.severity} ${finding.kind}`;
    counts.set(key, { ...finding, count: (counts.get(key)?.count ?? 0) + 1 });
  }
  const items = [...counts.values()].map(
    ({ severity, kind, count }) =>
      markup`<li><b data-tone="${TONES[severity]}">${count.toLocaleString('en-US')}</b> <code>${kind}</code></li>`,
  );
  return markup`<ul class="rule-counts">${items}</ul>`;
}

function findingList(findings: ContractFinding[]): Markup {
  return markup`<div class="table">${findings.map(findingRow)}</div>`;
}

function findingRow({ severity, kind, tool, path, detail, witness }: ContractFinding): Markup {
  return markup`<article class="change">
<p><span class="badge" data-tone="${TONES[severity]}">${severity}</span></p>
<div>
<h3><code>${tool}</code> ${path && markup`<code class="path">${path}</code>`} <code class="rule">${kind}</code></h3>
<p>${prose(detail)}</p>
${witness !== undefined && markup`<figure class="witness"><figcaption>Witness</figcaption><pre>${JSON.stringify(witness)}</pre></figure>`}
</div>
</article>\n`;
}
