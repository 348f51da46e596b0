import type { Tool } from '../../shared/jobs.ts';
import type { ServerState, SimulatorRequest, SimulatorSummary, ToolChange } from '../../shared/simulator.ts';
import type { Catalog, Page } from './catalog/catalog.ts';
import { contractTools } from './catalog/contract-tools.ts';
import { randomTools } from './catalog/random-tools.ts';
import { Faults } from './faults.ts';
import { Freshness } from './freshness.ts';
import { Notifier } from './notifier.ts';
import { Schedule } from './schedule.ts';
import { Sessions } from './sessions.ts';
import type { Stream, Subscriber, Subscription } from './subscriber.ts';

const CHANGES_SHOWN = 20;
/** How long delayed replies get to go out. */
export const SHUTDOWN_GRACE_MS = 5_000;

/** All of the virtual servers. None is an object: what one offers follows from the seed, its id and the time. */
export class Fleet {
  readonly settings: SimulatorRequest;
  readonly pageSize: number;
  readonly faults: Faults;
  readonly sessions: Sessions;
  readonly notifier: Notifier;
  readonly freshness: Freshness;
  readonly traffic = { requests: 0, connections: 0, refusedConnections: 0 };
  readonly #catalog: Catalog;
  readonly #schedule: Schedule;
  readonly #startedAt = performance.now();

  constructor(settings: SimulatorRequest) {
    this.settings = settings;
    this.pageSize = settings.pageSize || Number.POSITIVE_INFINITY;
    this.#catalog = settings.contract ? contractTools(settings.contract) : randomTools(settings);
    this.#schedule = new Schedule(settings);
    this.faults = new Faults(settings);
    this.sessions = new Sessions(settings);
    this.notifier = new Notifier(this.#schedule, this.faults, () => this.now());
    this.freshness = new Freshness(settings.servers, settings.staleAfterMs);
  }

  /** With no cursor, this is the client catching up. */
  listTools(id: number, cursor: number | undefined, now = this.now()): Page {
    const { version, nextAt } = this.#schedule.positionAt(id, now);
    if (cursor === undefined) this.freshness.listed(id, now, nextAt);
    return this.#catalog.page(id, version, cursor ?? 0, this.pageSize);
  }

  findTool(id: number, name: string): Tool | undefined {
    return this.#catalog.find(id, this.#schedule.positionAt(id, this.now()).version, name);
  }

  subscribe(id: number, stream: Stream, subscription: Subscription, since = this.now()): Subscriber {
    const position = this.#schedule.positionAt(id, since);
    if (subscription.notification) this.freshness.followed(id, position.nextAt);
    return this.notifier.add(id, stream, subscription, position);
  }

  /** Leaves every measure as it is. */
  stateOf(id: number): ServerState {
    const now = this.now();
    const { version } = this.#schedule.positionAt(id, now);
    const changes: ToolChange[] = [];
    for (let number = version; number > Math.max(0, version - CHANGES_SHOWN); number--) {
      const at = performance.timeOrigin + this.#startedAt + this.#schedule.timeOf(id, number - 1);
      const change = this.#catalog.change?.(id, number - 1);
      if (change) changes.push({ number, at, ...change });
    }
    return {
      id,
      tools: JSON.parse(`[${this.#catalog.page(id, version, 0, Number.POSITIVE_INFINITY).items}]`),
      changes,
      subscribers: this.notifier.subscribersOf(id).length,
      stale: this.freshness.isStale(id, now),
      faulty: this.faults.isFaulty(id),
    };
  }

  summary(): SimulatorSummary {
    const { settings, traffic, notifier, freshness } = this;
    const now = this.now();
    const stale = freshness.stale(now);
    return {
      seed: settings.seed,
      servers: settings.servers,
      elapsed_ms: Math.round(now),
      connections: traffic.connections,
      refused_connections: traffic.refusedConnections,
      open_streams: notifier.totals.open,
      peak_open_streams: notifier.totals.peak,
      requests: traffic.requests,
      notifications: notifier.totals.notifications,
      notifications_waiting: notifier.waiting(),
      servers_seen: freshness.seenCount,
      stale_servers: stale.count,
      stale_ids: stale.ids,
      refresh_ms: freshness.refreshes.summary(),
      lag_ms: notifier.lag.summary(),
      faults: { ...this.faults.counts },
    };
  }

  /** In milliseconds from the start. */
  now(): number {
    return performance.now() - this.#startedAt;
  }
}
