import type { Finding } from '../../../shared/findings.ts';
import { countOf } from '../../../shared/wording.ts';
import type { Sighting } from '../../client/wire-evidence.ts';
import type { ObservedServer } from '../observed-server.ts';
import { quoteFrom } from './bytes.ts';
import { straysOf } from './strays.ts';

export function strayReplies(
  server: ObservedServer,
  isUnexplained: (sighting: Sighting) => boolean,
): Finding[] {
  const { unknownIds, notifications } = server.connection.evidence;
  const strays = straysOf(server.connection).filter(isUnexplained);
  const toNotification = strays.find(({ answers }) => answers === 'notification');
  const others = strays.filter(({ answers }) => answers === 'unknown' || answers === 'request-again');
  const findings: Finding[] = [];
  if (toNotification) {
    const sent = notifications.kept.findLast(({ afterId }) => afterId <= toNotification.afterId);
    findings.push({
      kind: 'reply-to-notification',
      severity: 'warning',
      summary: `The server answered a notification, which must get no reply: ${quoteFrom(server, toNotification.text)}`,
      hint: 'Strict clients log an error or drop the connection. Send nothing for a message with no id, even if its method is unknown. On HTTP, answer 202 with no body.',
      evidence: { observations: [`The last notification sent before it was ${sent?.text}.`] },
    });
  }
  if (others[0]) {
    const count = unknownIds.count - (unknownIds.kept.length - others.length);
    findings.push({
      kind: 'stray-reply',
      severity: 'warning',
      summary: `${countOf(count, 'message')} answered no waiting request: ${quoteFrom(server, others[0].text)}`,
      hint: 'Answer each request once, with its id unchanged.',
      evidence: { observations: [] },
    });
  }
  return findings;
}
