import { countHandles, type HandleCounts } from '../../diagnose/handle-counts.ts';
import type { Usage } from '../../diagnose/resource-monitor.ts';
import type { Servers } from '../../diagnose/servers.ts';
import type { WatchedProcess } from '../../diagnose/watched-process.ts';

export type Reading = Usage & Partial<HandleCounts>;

/** The resources of all the server processes of a run, added up. */
export class ResourceMeter {
  readonly #servers: Servers;
  #handles: HandleCounts | undefined;

  constructor(servers: Servers) {
    this.#servers = servers;
  }

  /** From the latest samples. Nothing while no process of ours is running. */
  latest(): Reading | undefined {
    const running = this.running.map(({ resources }) => resources.latest);
    const rssMb = running.reduce((sum, usage) => sum + usage.rssMb, 0);
    if (rssMb === 0) return undefined;
    const cpuMs = this.#servers.processes.reduce((sum, { resources }) => sum + resources.latest.cpuMs, 0);
    return { at: Math.max(...running.map(({ at }) => at)), cpuMs, rssMb, ...this.#handles };
  }

  /** Takes new samples first. */
  async read(): Promise<Reading | undefined> {
    await Promise.all(
      this.running.map(({ child, resources }) => {
        child.tree.glance();
        return resources.sample();
      }),
    );
    await this.countHandles();
    return this.latest();
  }

  async countHandles(): Promise<void> {
    this.#handles = await countHandles(this.running.flatMap(({ child }) => child.tree.members));
  }

  get running(): WatchedProcess[] {
    return this.#servers.processes.filter(({ resources }) => !resources.stopped);
  }
}
