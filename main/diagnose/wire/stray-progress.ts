import type { Finding } from '../../../shared/findings.ts';
import { countOf } from '../../../shared/wording.ts';
import type { ObservedServer } from '../observed-server.ts';
import { quoteFrom } from './bytes.ts';

export function strayProgress(server: ObservedServer): Finding[] {
  const { lateProgress, unknownProgress } = server.connection.evidence;
  const seen = [
    { tally: lateProgress, how: 'after the result' },
    { tally: unknownProgress, how: 'for a token that no request gave' },
  ].filter(({ tally }) => tally.count > 0);
  if (seen.length === 0) return [];
  const amounts = seen.map(({ tally, how }) => `${countOf(tally.count, 'progress notification')} ${how}`);
  return [
    {
      kind: 'stray-progress',
      severity: 'warning',
      summary: `The server sent ${amounts.join(', and ')}.`,
      hint: "Some clients drop the connection over this. Report progress only with the request's own _meta.progressToken, unchanged, and stop before returning the result.",
      evidence: {
        observations: seen.map(({ tally, how }) => `Sent ${how}: ${quoteFrom(server, tally.samples[0])}`),
      },
    },
  ];
}
