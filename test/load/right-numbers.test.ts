import { describe, expect, test } from 'vitest';
import { lineOf, serverFile } from '../support/files.ts';
import { startConfig } from '../support/load.ts';
import { findingOf, httpLoadServer, loadServer, sustain } from '../support/load-fixture.ts';
import { EVENTUALLY } from '../support/servers.ts';
import { latestRun } from '../support/stored.ts';

describe('a server that stalls twice for 1 s in 6 s', () => {
  test.concurrent('has a p99 near 970 ms at a rate of 1,000, with every call counted', async () => {
    const { result } = await sustain({ tool: 'stall_twice', rate: 1_000, concurrent: 1, duration: '6s' });
    expect(result.throughput).toMatchObject({ total_requests: 6_000, successful_requests: 6_000 });
    // The slowest 1% are the 30 calls that fell due first in each stall. A busy machine can only add to them.
    expect(result.latency_ms.p99).toBeGreaterThan(960);
    expect(result.latency_ms.p99).toBeLessThan(result.latency_ms.max);
    expect(result.series.reduce((sum, point) => sum + point.total_requests, 0)).toBe(6_000);
    expect(result.grade).toBe('F');
  });

  test.concurrent('has its stalls named by a closed load, whose percentiles hide them', async () => {
    const run = await sustain({ tool: 'stall_twice', concurrent: 2, duration: '6s' });
    const { severity, evidence, hint } = findingOf(run, 'stall');
    expect(
      evidence.observations.filter((line) => /^No reply for (9\d\dms|[\d.]+s) /.test(line)).length,
    ).toBeGreaterThan(1);
    expect({ severity, passed: run.result.passed }).toEqual({ severity: 'warning', passed: true });
    expect(hint).toContain('rate');
  });

  test('a server that is always slow has no stall', async () => {
    const run = await sustain({ tool: 'wait', args: { ms: 400 }, concurrent: 1, duration: '1500ms' });
    expect(findingOf(run, 'stall')).toBeUndefined();
    expect(run.result.latency_ms.min).toBeGreaterThan(395);
  });
});

describe('failures', () => {
  test('a server that loses 1% of its replies fails, and the line is found', async () => {
    const run = await sustain(
      { tool: 'lose_some', rate: 200, duration: '1s' },
      { thresholds: { hang_timeout: '1s' } },
    );
    const file = serverFile('load', 'tools.js');
    expect(run.code).toBe(1);
    expect(run.result).toMatchObject({ deadlock_count: 2, throughput: { total_requests: 200 }, grade: 'F' });
    expect(run.result.findings[0]).toMatchObject({
      kind: 'handler-stuck',
      tool: 'lose_some',
      location: { file, line: lineOf(file, '% 100 === 0') },
      evidence: { calls: [100, 200] },
    });
  });

  test('a closed load whose callers are all stuck ends long before its time', async () => {
    const { result } = await sustain(
      { tool: 'lose_some', concurrent: 3, duration: '1h' },
      { thresholds: { hang_timeout: '700ms' } },
    );
    expect(result.deadlock_count).toBeGreaterThan(0);
    expect(result.findings[0].kind).toBe('handler-stuck');
  });

  test('a server whose every result is isError has no successes and meets no latency threshold', async () => {
    const { result, code } = await sustain(
      { tool: 'refuse', args: { every: 1 } },
      { thresholds: { p99_latency: '1h' } },
    );
    expect(code).toBe(1);
    expect(result.throughput).toMatchObject({ successful_requests: 0, requests_per_sec: 0 });
    expect(result.errors.by_category.ServerError).toBe(result.throughput.total_requests);
    expect(result.threshold_violations).toMatchObject([{ metric: 'p99_latency', actual: 'no samples' }]);
  });

  test.each([
    [0.1, true],
    [0.099, false],
  ])('one error in ten against an error_rate of %d passes: %s', async (error_rate, passed) => {
    const { result } = await sustain(
      { tool: 'refuse', args: { every: 10 }, rate: 200 },
      { thresholds: { error_rate } },
    );
    expect(result).toMatchObject({ passed, errors: { total: 10 }, latency_ms: { count: 90 } });
  });

  test.each([
    ['stdio', async () => loadServer()],
    ['HTTP', httpLoadServer],
  ])('a server that dies mid-run on %s gives a failed run with all that was measured', async (_, server) => {
    const run = await sustain(
      { tool: 'die', args: { after: 50 }, concurrent: 1, duration: '1h' },
      { server: await server() },
    );
    expect(run.code).toBe(1);
    expect(run.result).toMatchObject({
      throughput: { successful_requests: 50 },
      errors: { by_category: { Crash: 1 } },
    });
    expect(run.result.findings[0]).toMatchObject({ kind: 'crashed', evidence: { exit: { code: 9 } } });
  });

  test('calls that fall due past the cap are counted, as failures', async () => {
    const run = await sustain({ tool: 'wait', args: { ms: 1_500 }, rate: 100, max_in_flight: 10 });
    expect(run.result).toMatchObject({
      passed: false,
      missed_count: 40,
      throughput: { total_requests: 50, successful_requests: 10 },
      findings: expect.arrayContaining([
        expect.objectContaining({ kind: 'calls-missed', severity: 'error' }),
      ]),
    });
  });
});

test('memory and per-tool thresholds are judged, and one with nothing to measure is not met', async () => {
  const tool_slos = ['grow', 'echo'].map((tool) => ({ tool, p99_latency: '1h' }));
  const thresholds = { memory_growth_mb: 80, rss_leak_mb_per_sec: 1, p50_latency: '1h', tool_slos };
  const tool_calls = [{ name: 'grow' }, { name: 'echo', weight: 1e-9 }];
  const { result } = await sustain({ tool_calls, rate: 50, duration: '2s' }, { thresholds });
  expect(result.thresholds.map(({ expected, met }) => [expected, met])).toEqual([
    ['<= 1h', true],
    ['<= 80 MB', false],
    ['<= 1 MB/s', false],
    ['<= 1h for grow', true],
    ['<= 1h for echo', false],
  ]);
  expect(result.process.rss_growth_mb).toBeGreaterThan(95);
  expect(result.coverage).toMatchObject({
    called: ['grow'],
    not_called: expect.arrayContaining(['echo', 'note']),
  });
  if (process.platform === 'linux') expect(result.process.peak_threads).toBeGreaterThan(1);
});

test.skipIf(process.platform === 'win32')('Ctrl-C gives a report of what was measured', async () => {
  const { child, cwd, finished } = startConfig({
    server: loadServer(),
    scenario: { type: 'sustained', tool: 'echo', rate: 100 },
  });
  const successes = async () => (await latestRun(cwd)).frames.at(-1).totals.throughput.successful_requests;
  await expect.poll(successes, EVENTUALLY).toBeGreaterThan(0);
  child.kill('SIGINT');
  expect(await finished).toMatchObject({ code: 2, stdout: expect.stringContaining('p99') });
  const { status, result } = await latestRun(cwd);
  expect(status).toBe('interrupted');
  expect(result.latency_ms.count).toBeGreaterThan(0);
});
