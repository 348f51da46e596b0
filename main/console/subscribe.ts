import { LISTS } from '../../shared/console.ts';
import { isObject, type JsonObject } from '../../shared/json.ts';
import { STATELESS_VERSION } from '../../shared/protocol.ts';
import type { Session } from '../client/session.ts';

/** Asks for the notifications that a server sends only on request. A refusal shows in the traffic, and costs nothing else. */
export function subscribe(session: Session): void {
  const send = (method: string, params: JsonObject): void =>
    void session.connection.request(session.prepare({ method, params })).catch(() => {});
  const { version, capabilities } = session.greeting;
  if (version !== STATELESS_VERSION) {
    if (capabilities.logging) send('logging/setLevel', { level: 'debug' });
    return;
  }
  const changing = LISTS.filter((list) => isObject(capabilities[list]) && capabilities[list].listChanged);
  const notifications = Object.fromEntries(changing.map((list) => [`${list}ListChanged`, true]));
  if (changing.length > 0) send('subscriptions/listen', { notifications });
}
