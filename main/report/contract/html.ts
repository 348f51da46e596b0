import { countOf } from '../../../shared/wording.ts';
import { asset, framePage } from '../html/frame.ts';
import { factList, section } from '../html/sections.ts';
import { type Markup, markup } from '../markup.ts';
import {
  type ContractReport,
  filesOf,
  keyFigures,
  type ReviewPart,
  reviewParts,
  type ShownFinding,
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

function reviewSection({ title, lead, findings }: ReviewPart): Markup {
  const folded = findings.slice(OPEN_FINDINGS);
  return section(
    title,
    markup`<div class="stack">
${lead && markup`<p class="aside">${lead}</p>`}
${folded.length > 0 && ruleCounts(findings)}
${findings.length > 0 && findingList(findings.slice(0, OPEN_FINDINGS))}
${folded.length > 0 && markup`<details class="rest"><summary>${countOf(folded.length, 'more finding')}</summary>${findingList(folded)}</details>`}
</div>`,
  );
}

function ruleCounts(findings: ShownFinding[]): Markup {
  const counts = new Map<string, ShownFinding & { count: number }>();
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

function findingList(findings: ShownFinding[]): Markup {
  return markup`<div class="table">${findings.map(findingRow)}</div>`;
}

function findingRow({ severity, kind, tool, path, detail, witness }: ShownFinding): Markup {
  return markup`<article class="change">
<p><span class="badge" data-tone="${TONES[severity]}">${severity}</span></p>
<div>
<h3><code>${tool}</code> ${path && markup`<code class="path">${path}</code>`} <code class="rule">${kind}</code></h3>
<p>${detail}</p>
${witness !== undefined && markup`<figure class="witness"><figcaption>Witness</figcaption><pre>${witness}</pre></figure>`}
</div>
</article>\n`;
}
