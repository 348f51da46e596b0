import type { Finding } from '../../shared/findings.ts';
import type { Tool } from '../../shared/jobs.ts';
import type { Redactor } from '../redaction/redactor.ts';

const NAMES_SHOWN = 4;

/** A list with other tools in it has rightly changed. */
export function orderFinding(
  redactor: Redactor,
  before: readonly Tool[],
  after: readonly Tool[],
  between: 'listing' | 'session' | 'process',
): Finding | undefined {
  const from = before.findIndex(({ name }, index) => name !== after[index]?.name);
  const contents = (tools: readonly Tool[]): string =>
    tools
      .map(({ name, description }) => JSON.stringify([name, description]))
      .sort()
      .join();
  if (from < 0 || contents(before) !== contents(after)) return undefined;
  const names = (tools: readonly Tool[]): string =>
    tools
      .slice(from, from + NAMES_SHOWN)
      .map(({ name }) => redactor.name(name))
      .join(', ');
  return {
    kind: 'unstable-order',
    severity: 'warning',
    summary: `The same tools come in another order from one ${between} to the next, which defeats a model's prompt cache.`,
    hint: 'Sort the tools by name, or keep them in a list. A set, a Go map and tools that register as they finish loading have no fixed order.',
    evidence: {
      observations: [`At place ${from + 1} it first had ${names(before)}.`, `Then it had ${names(after)}.`],
    },
  };
}
