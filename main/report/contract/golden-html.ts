import type { GoldenResult } from '../../../shared/golden.ts';
import { type CaseRow, caseRows, goldenSummary, hasBaseline, type Outcome } from '../golden-facts.ts';
import { section } from '../html/sections.ts';
import { bullets } from '../html/text.ts';
import { type Markup, markup } from '../markup.ts';

const OPEN_OUTCOMES = 4;

export function goldenSection(result: GoldenResult): Markup {
  const compared = hasBaseline(result);
  return section(
    'Golden cases',
    markup`<div class="stack golden"><p>${goldenSummary(result)}</p>
<div class="table"><table>
<thead><tr><th scope="col">Case, and what the model chose</th><th scope="col">Pass rate (95% interval)</th>${compared && markup`<th scope="col">Baseline</th>`}</tr></thead>
<tbody>${caseRows(result).map((row) => caseRow(row, compared))}</tbody>
</table></div>${bullets(result.notes ?? [])}</div>`,
  );
}

function caseRow(row: CaseRow, compared: boolean): Markup {
  const folded = row.outcomes.slice(OPEN_OUTCOMES);
  return markup`<tr>
<td><p><b>${row.id}</b> <span class="aside">expects ${row.expected}</span></p>
${row.prompt && markup`<p><q>${row.prompt}</q></p>`}
${row.outcomes.slice(0, OPEN_OUTCOMES).map(outcomeLine)}
${folded.length > 0 && markup`<details><summary>${folded.length} more</summary>${folded.map(outcomeLine)}</details>`}</td>
<td class="rate"><b data-tone="${row.tone}">${row.rate}</b> <span class="aside">(${row.interval})</span></td>
${compared && markup`<td class="rate">${row.baseline}<p data-tone="${row.regressed ? 'bad' : 'neutral'}">${row.change}</p></td>`}
</tr>\n`;
}

function outcomeLine({ count, pass, reason, choice }: Outcome): Markup {
  return markup`<div class="outcome"><span data-tone="${pass ? 'good' : 'bad'}">${count} ${pass ? 'passed' : 'failed'}</span><div>${
    !pass && markup`<p>${reason}</p>`
  }${choice && markup`<p class="aside"><code>${choice}</code></p>`}</div></div>`;
}
