import type { PreparedRequest } from '../../client/connection.ts';
import type { Session } from '../../client/session.ts';
import type { Payload } from './payload-names.ts';

/** One thing to send. It holds nothing of a session, so it can be sent again on a fresh one. */
export interface Input {
  payload: Payload;
  /** A line that need not be a request, so silence is a fair answer. */
  raw: boolean;
  /** It is valid, however odd, so a result is a fair answer. */
  valid: boolean;
  /** The tool that it calls, if the server has one of that name. */
  tool?: string;
  prepare(session: Session): PreparedRequest;
  /** For an input that has smaller forms. */
  scale?: { size: number; unit: string; resize(size: number): Input };
}

export type Random = () => number;

export function pick<Item>(items: readonly Item[], random: Random): Item {
  return items[Math.floor(random() * items.length)] as Item;
}
