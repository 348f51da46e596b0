import type { Finding } from '../../../shared/findings.ts';
import { redactUrl } from '../../redaction/redact-url.ts';
import type { ObservedServer } from '../observed-server.ts';

export function redirect({ connection, redactor }: ObservedServer): Finding[] {
  if (!connection.evidence.redirect) return [];
  const { status, from, to, followed } = connection.evidence.redirect;
  const [source, destination] = [from, to].map(({ href }) => redactor.code(redactUrl(href)));
  const elsewhere = from.origin !== to.origin;
  const why = followed
    ? 'It was followed, but some clients follow none.'
    : elsewhere
      ? 'That is another origin, so nothing was sent there.'
      : 'Clients fail on it: they go on with a GET, or go round in circles.';
  return [
    {
      kind: 'redirect',
      // What another origin would have answered is not known.
      severity: followed || elsewhere ? 'warning' : 'error',
      summary: `${source} answers a POST with a ${status} redirect to ${destination}. ${why}`,
      hint: `Use ${destination} as the URL, or serve both paths with no redirect.`,
      evidence: { observations: [] },
    },
  ];
}
