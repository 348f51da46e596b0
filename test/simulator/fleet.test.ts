import { Writable } from 'node:stream';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { randomTools } from '../../main/simulator/catalog/random-tools.ts';
import { Fleet } from '../../main/simulator/fleet.ts';
import { Schedule } from '../../main/simulator/schedule.ts';
import { simulatorRequest } from '../../main/workbench/simulator.ts';
import { every } from './support.ts';

const DAY = 86_400_000;
const base = await simulatorRequest({ seed: 7 });
const listOf = (catalog, id, version) => JSON.parse(`[${catalog.page(id, version, 0, Infinity).items}]`);

describe('random tools', () => {
  test('each change is the one add, remove or update that it claims to be, and names stay unique', () => {
    const counts = fc.constantFrom(0, 1, 2, 7, 399, 400, 450);
    const versions = fc.oneof(fc.nat(20), fc.nat(1e9));
    fc.assert(
      fc.property(fc.nat(), counts, versions, (id, count, start) => {
        const catalog = randomTools({ ...base, minTools: count, maxTools: count });
        const stateAt = (version) => {
          const tools = listOf(catalog, id, version);
          const byName = new Map(tools.map((tool) => [tool.name, JSON.stringify(tool)]));
          expect(byName.size).toBe(tools.length);
          expect(tools.length).toBeGreaterThanOrEqual(Math.min(count, 1));
          return byName;
        };
        const kinds = new Set();
        for (let version = start; version < start + 5; version++) {
          const [before, after] = [stateAt(version), stateAt(version + 1)];
          const differences = [...new Set([...before.keys(), ...after.keys()])]
            .filter((tool) => before.get(tool) !== after.get(tool))
            .map((tool) => ({
              kind: !before.has(tool) ? 'add' : after.has(tool) ? 'update' : 'remove',
              tool,
            }));
          expect(differences).toEqual([catalog.change(id, version)]);
          kinds.add(differences[0].kind);
        }
        expect(kinds.size).toBe(3);
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  test('servers start within the limits, and differ by id and by seed', () => {
    const lists = Array.from({ length: 300 }, (_, id) => listOf(randomTools(base), id, 0));
    expect([...new Set(lists.map((tools) => tools.length))].sort((a, b) => a - b)).toEqual([
      3, 4, 5, 6, 7, 8, 9, 10,
    ]);
    expect(new Set(lists.map((tools) => JSON.stringify(tools))).size).toBe(300);
    expect(listOf(randomTools({ ...base, seed: 8 }), 0, 0)).not.toEqual(lists[0]);
  });

  test('a call meets the schema that was listed, and changes between pages repeat and skip nothing', () => {
    const catalog = randomTools({ ...base, minTools: 30, maxTools: 30 });
    for (const { name, inputSchema } of listOf(catalog, 0, 500)) {
      expect(catalog.find(0, 500, name).inputSchema).toEqual(inputSchema);
    }
    const namesOf = (tools) => tools.map(({ name }) => name);
    const first = catalog.page(0, 0, 0, 10);
    const paged = namesOf(JSON.parse(`[${first.items},${catalog.page(0, 9, first.next, 100).items}]`));
    expect(paged).toEqual([...new Set(namesOf([...listOf(catalog, 0, 0), ...listOf(catalog, 0, 9)]))]);
  });
});

describe('the schedule', () => {
  test('intervals fill their limits evenly, and a time and a version agree however late', () => {
    const schedule = new Schedule(base);
    const fifths = [0, 0, 0, 0, 0];
    for (let change = 1e6; change < 1e6 + 5_000; change++) {
      const at = schedule.timeOf(3, change);
      const nextAt = schedule.timeOf(3, change + 1);
      fifths[Math.floor((nextAt - at - 5_000) / 11_000)]++;
      expect(schedule.positionAt(3, at + 1)).toEqual({ version: change + 1, nextAt: expect.closeTo(nextAt) });
    }
    expect(Object.values(fifths).map((count) => Math.round(count / 250))).toEqual([4, 4, 4, 4, 4]);
  });

  test('equal limits spread the fleet out, and limits of zero end', () => {
    const firsts = Array.from({ length: 500 }, (_, id) =>
      new Schedule({ ...base, ...every(1_000) }).timeOf(id, 0),
    );
    expect(new Set(firsts.map((at) => Math.floor(at / 100)))).toEqual(
      new Set([10, 11, 12, 13, 14, 15, 16, 17, 18, 19]),
    );
    expect(new Schedule({ ...base, ...every(0) }).positionAt(0, DAY).version / DAY).toBeCloseTo(2);
  });
});

describe('on a clock that the test moves', () => {
  beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }));
  afterEach(() => void vi.useRealTimers());

  function subscribe(fleet, id, { reading = true } = {}) {
    const held = [];
    const client = { heard: 0, reading, held };
    const out = new Writable({
      highWaterMark: 64,
      write(chunk, _encoding, done) {
        client.heard += chunk.length;
        if (client.reading) done();
        else held.push(done);
      },
    });
    const subscriber = fleet.subscribe(id, { out, frame: String, end() {}, cut() {} }, { notification: '!' });
    return Object.assign(client, { out, subscriber });
  }

  test('a seed gives the same tools, whatever was asked before', () => {
    const [busy, quiet] = [new Fleet(base), new Fleet(base)];
    subscribe(busy, 5);
    for (let id = 0; id < 100; id++) {
      vi.advanceTimersByTime(12_000);
      busy.listTools(id % 7, undefined);
    }
    expect(busy.listTools(5, undefined)).toEqual(quiet.listTools(5, undefined));
    expect(busy.stateOf(5).changes).toHaveLength(20);
    expect(busy.stateOf(5).changes).toEqual(quiet.stateOf(5).changes);
  });

  test('a subscriber that stops reading holds a count, delays no other, and later hears it all', async () => {
    const fleet = new Fleet({ ...base, ...every(10) });
    const [quick, slow] = [subscribe(fleet, 0), subscribe(fleet, 0, { reading: false })];
    await vi.advanceTimersByTimeAsync(10_000);
    const changes = fleet.stateOf(0).changes[0].number;
    expect(changes).toBe(999);
    expect(quick.heard).toBe(changes);
    expect(slow.out.writableLength).toBe(64);
    expect(fleet.summary().notifications_waiting).toBe(changes - 64);

    slow.reading = true;
    slow.held.pop()();
    await new Promise(setImmediate);
    expect(slow.heard).toBe(changes);
    for (const { subscriber } of [quick, slow]) fleet.notifier.remove(subscriber);
    expect(vi.getTimerCount()).toBe(0);
  });

  test('a refresh is timed from the first change missed, and a server that gets none goes stale', () => {
    const settings = { ...base, ...every(10_000), staleAfterMs: 15_000 };
    const fleet = new Fleet(settings);
    fleet.listTools(0, undefined);
    fleet.listTools(1, undefined);
    subscribe(fleet, 2);
    vi.advanceTimersByTime(24_000);
    expect(fleet.summary()).toMatchObject({ servers_seen: 3, stale_servers: 0, refresh_ms: { count: 0 } });

    fleet.listTools(0, undefined);
    fleet.listTools(0, undefined);
    fleet.stateOf(1);
    fleet.stateOf(9);
    vi.advanceTimersByTime(3_000);
    const { refresh_ms, ...summary } = fleet.summary();
    expect(summary).toMatchObject({ servers_seen: 3, stale_servers: 2, stale_ids: [1, 2] });
    expect(refresh_ms.count).toBe(1);
    expect(refresh_ms.p99 / (24_000 - new Schedule(settings).timeOf(0, 0))).toBeCloseTo(1);
  });
});
