import type { JsonObject } from '../../../../../shared/json.ts';
import type { RequestFailure } from '../../../../client/json-rpc.ts';
import type { Link } from '../../../../load/engine/link.ts';
import type { Subject } from '../../../subject.ts';
import type { Trial } from '../../../trial.ts';
import type { Side } from './contrast.ts';
import { answers } from './replies.ts';

const CALLS_EACH = 2;

/** With neither a result nor a failure, it had no answer. */
export interface Delivery {
  side: Side;
  id: number;
  result?: JsonObject;
  failure?: RequestFailure;
}

/** Two clients of one server. Their calls are not watched, since one that is never answered here is no hang. */
export class TwoClients {
  readonly #trial: Trial;
  readonly links: readonly [Link, Link];

  constructor(trial: Trial, earlier: Link, later: Link) {
    this.#trial = trial;
    this.links = [earlier, later];
  }

  /** Calls from both at once. `isEnough` ends the wait early. */
  async callTogether(
    subject: Subject,
    args: readonly JsonObject[],
    ids: 'same' | 'different',
    isEnough: (delivery: Delivery) => boolean,
  ): Promise<Delivery[]> {
    await this.#setIdsApart(ids === 'same' ? 0 : CALLS_EACH);
    const deliveries: Delivery[] = [];
    const ended = new Promise<void>((resolve) => {
      for (let made = 0; made < 2 * CALLS_EACH; made++) {
        const side = (made % 2) as Side;
        const { session } = this.links[side];
        const settle = (outcome: Partial<Delivery>): void => {
          Object.assign(delivery, outcome);
          if (isEnough(delivery) || deliveries.every(({ result, failure }) => result ?? failure)) resolve();
        };
        const handler = {
          requestId: 0,
          onResult: (result: JsonObject) => settle({ result }),
          onFailure: (failure: RequestFailure) => settle({ failure }),
        };
        session.call(session.prepare(subject.request(args[side] as JsonObject)), handler);
        const delivery: Delivery = { side, id: handler.requestId };
        deliveries.push(delivery);
      }
    });
    this.#trial.calls += deliveries.length;
    await this.#trial.within(ended);
    return deliveries.map((delivery) => ({ ...delivery }));
  }

  /** Each client counts its ids up from the same number, so the one that is behind spends some. */
  async #setIdsApart(lead: number): Promise<void> {
    const [earlier, later] = this.links;
    const excess = later.server.connection.requestsSent - earlier.server.connection.requestsSent - lead;
    const spend = (): Promise<unknown> => answers(this.#trial, excess > 0 ? earlier : later);
    await Promise.all(Array.from({ length: Math.abs(excess) }, spend));
  }
}
