import type { Finding } from '../../../shared/findings.ts';
import { countOf } from '../../../shared/wording.ts';
import type { Sighting } from '../../client/wire-evidence.ts';
import type { ObservedServer } from '../observed-server.ts';
import { quoteFrom } from './bytes.ts';

const MAX_QUOTES = 5;

export function stdoutNoise(
  server: ObservedServer,
  isUnexplained: (sighting: Sighting) => boolean,
): Finding[] {
  const { count, kept } = server.connection.evidence.noise;
  const lines = kept.filter(isUnexplained);
  if (lines.length === 0 || server.target.url) return [];
  const quotes = lines.slice(0, MAX_QUOTES).map(({ text }) => quoteFrom(server, text));
  const amount = countOf(lines.length < kept.length ? lines.length : count, 'line');
  return [
    {
      kind: 'stdout-noise',
      severity: 'warning',
      summary: `The server wrote ${amount} of other text to stdout, where only JSON-RPC belongs: ${quotes[0]}`,
      hint: 'Some clients drop the connection over this. Log to stderr: console.error in Node, print(..., file=sys.stderr) in Python.',
      evidence: { observations: quotes.map((quote) => `On stdout: ${quote}`) },
    },
  ];
}
