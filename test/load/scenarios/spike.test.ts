import { expect, test } from 'vitest';
import { RecoveryWatch } from '../../../main/load/analysis/recovery.ts';
import { fixture, runScenario } from './fixtures.ts';

const spike = { type: 'spike', tool: 'breaker', warmup: '1s', spike_duration: '300ms', cooldown: '1s' };

test.concurrent('a server that stays broken after a spike is said not to have recovered', async () => {
  const { result } = await runScenario(fixture('overload.mjs'), { ...spike, baseline_concurrent: 2 });
  expect(result.phases.map(({ name, concurrent }) => [name, concurrent])).toEqual([
    ['warmup', 2],
    ['spike', 50],
    ['cooldown', 2],
  ]);
  expect(result.details.recovery_secs).toBeNull();
  expect(result.notes).toEqual([expect.stringContaining('did not recover')]);
});

test.concurrent('its twin recovers, and the rate form makes every call', async () => {
  const rates = { baseline_rate: 20, spike_rate: 400 };
  const { result } = await runScenario(fixture('overload.mjs', '--sound'), { ...spike, ...rates });
  expect(result.phases.map(({ successful_requests }) => successful_requests)).toEqual([20, 120, 20]);
  expect(result.details.recovery_secs).toEqual(expect.any(Number));
});

/** A call every 10 ms, whose latency is 20 ms but in the cool-down, where it is given by the time into that. */
function recoveryWith(latencyAt) {
  const watch = new RecoveryWatch(0, { warmupMs: 5_000, spikeMs: 5_000, cooldownMs: 10_000 });
  for (let at = 0; at < 20_000; at += 10) {
    watch.add(true, at, at + (at < 10_000 ? 20 : latencyAt(at - 10_000)));
  }
  return watch.recovery().secs;
}

test.each([
  ['at once', 0, () => 22],
  ['when a queue has drained', 2, (ms) => (ms < 2_000 ? 2_100 - ms : 20)],
  ['whatever happens briefly later', 2, (ms) => (ms < 2_000 || (ms > 7_000 && ms < 7_600) ? 500 : 20)],
  ['and not at a good moment before', 4, (ms) => (ms < 4_000 && !(ms >= 1_000 && ms < 1_300) ? 500 : 20)],
  ['despite one slow call in twenty', 0, (ms) => (ms % 200 === 40 ? 300 : 20)],
  ['never, if it stays slow', null, () => 60],
  ['never, if it relapses for good', null, (ms) => (ms < 2_000 ? 20 : 500)],
])('recovery comes %s', (_, secs, latencyAt) => {
  expect(recoveryWith(latencyAt)).toBe(secs);
});
