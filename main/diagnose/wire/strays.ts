import { isObject, type JsonObject } from '../../../shared/json.ts';
import { METHOD_NOT_FOUND } from '../../client/json-rpc.ts';
import type { Sighting } from '../../client/wire-evidence.ts';
import type { ObservedConnection } from '../observed-server.ts';
import { messagesIn } from './messages.ts';

/** What servers put where there was no id to copy. */
const NO_ID = new Set<unknown>([undefined, null, 0, '']);
const RESULT_KEYS = ['content', 'tools', 'protocolVersion', 'supportedVersions'];
const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;

/** A reply that no waiting request has the id of. */
export interface Stray extends Sighting {
  message: JsonObject;
  /** `unreadable` is the refusal that JSON-RPC prescribes for a message whose id could not be read. */
  answers: 'notification' | 'unreadable' | 'request-again' | 'unknown';
}

export function straysOf(connection: ObservedConnection): Stray[] {
  const { unknownIds, firstHandmadeId } = connection.evidence;
  return unknownIds.kept
    .filter(({ afterId }) => afterId < firstHandmadeId)
    .map((sighting) => {
      const [message = {}] = messagesIn(sighting.text);
      return { ...sighting, message, answers: whatItAnswers(message, sighting.afterId, connection) };
    });
}

function whatItAnswers(
  { id, result, error }: JsonObject,
  afterId: number,
  connection: ObservedConnection,
): Stray['answers'] {
  if (!NO_ID.has(id)) return connection.wasSent(id) ? 'request-again' : 'unknown';
  if (isObject(result) && RESULT_KEYS.some((key) => key in result)) return 'unknown';
  const code = isObject(error) ? error.code : undefined;
  const notified = connection.evidence.notifications.kept.findLast((sent) => sent.afterId <= afterId);
  // Any other error may be a request's, unless it follows the notification closely.
  const fits = code === undefined || code === METHOD_NOT_FOUND || afterId - (notified?.afterId ?? 0) <= 1;
  if (notified && fits && code !== PARSE_ERROR) return 'notification';
  return code === PARSE_ERROR || code === INVALID_REQUEST ? 'unreadable' : 'unknown';
}
