import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { joinCommand } from '../../shared/command-line.ts';
import { IMPATIENT, PATIENT, probe, runCli } from '../support/cli.ts';
import { clientFixture } from '../support/servers.ts';
import { repliesOf } from '../support/stored.ts';

const SDK = clientFixture('v1-stdio.js');
const calling = (tool: string, args = {}) => ['--tool', tool, '--args', JSON.stringify(args)];

describe.concurrent('verdicts', () => {
  test('all calls are in flight at once in one process, and only they are counted', async () => {
    const run = await probe(SDK, [...PATIENT, ...calling('meet', { party: 50 }), '--concurrent', '50']);
    expect(run.code).toBe(0);
    expect(run.result).toMatchObject({
      passed: true,
      throughput: { total_requests: 50, successful_requests: 50 },
      latency_ms: { count: 50 },
      errors: { total: 0 },
      findings: [],
    });
    expect(new Set(await repliesOf(run))).toEqual(new Set([`met in ${run.result.server.pid}`]));
    expect(run.result.process.peak_rss_mb).toBeGreaterThan(10);
  });

  test('the calls that hang are told from those that do not', async () => {
    const { result, code } = await probe(SDK, [
      '--hang-threshold',
      '3s',
      '--grace-period',
      '0s',
      ...calling('hang_odd_turns'),
    ]);
    expect(code).toBe(1);
    expect(result).toMatchObject({
      passed: false,
      deadlock_count: 3,
      hang_count: 0,
      throughput: { total_requests: 5, successful_requests: 2 },
      errors: { total: 3, by_category: { Timeout: 3 } },
      findings: [
        { kind: 'handler-stuck', severity: 'error', tool: 'hang_odd_turns', evidence: { calls: [1, 3, 5] } },
      ],
    });
  });

  test('a call that returns within the grace period is slow, and fails the probe', async () => {
    const flags = ['--hang-threshold', '100ms', '--grace-period', '1m', ...calling('wait', { ms: 1_500 })];
    const { result, code } = await probe(SDK, flags);
    expect(code).toBe(1);
    expect(result).toMatchObject({ hang_count: 5, deadlock_count: 0, errors: { by_category: { Hang: 5 } } });
    expect(result.findings.at(-1)).toMatchObject({ kind: 'slow', severity: 'warning' });
    expect(result.latency_ms.min).toBeGreaterThan(1_490);
  });

  test('progress restarts the clock', async () => {
    const flags = [
      '--hang-threshold',
      '2s',
      '--grace-period',
      '0s',
      ...calling('report_progress', { steps: 50 }),
    ];
    const { result } = await probe(SDK, flags);
    expect(result.passed).toBe(true);
    expect(result.latency_ms.min).toBeGreaterThan(2_000);
  });

  test('progress without end is a deadlock all the same', async () => {
    const flags = [
      '--hang-threshold',
      '200ms',
      '--grace-period',
      '0s',
      ...calling('report_progress', { steps: 1e9 }),
    ];
    expect((await probe(SDK, flags)).result.deadlock_count).toBe(5);
  });

  test('isError is no success, and the hint names the missing argument', async () => {
    const { result, code } = await probe(SDK, [...PATIENT, ...calling('greet')]);
    expect(code).toBe(1);
    expect(result).toMatchObject({
      throughput: { successful_requests: 0 },
      latency_ms: { count: 0 },
      errors: { by_category: { ServerError: 5 } },
      findings: [{ kind: 'call-failed', hint: expect.stringContaining('requires name') }],
    });
  });

  test.each([
    ['internal-error', 'ProtocolError'],
    ['no-result', 'Malformed'],
  ])('a reply with %s counts as %s', async (quirk, category) => {
    const { result } = await probe(clientFixture('raw.js', quirk), PATIENT);
    expect(result).toMatchObject({ passed: false, errors: { total: 5, by_category: { [category]: 5 } } });
  });

  test('a crash gives the exit code and the end of stderr', async () => {
    const { result, code } = await probe(SDK, [...PATIENT, ...calling('crash')]);
    expect(code).toBe(1);
    expect(result.findings).toMatchObject([
      { kind: 'crashed', evidence: { exit: { code: 7 }, stderr: expect.stringContaining('out of luck') } },
    ]);
  });
});

describe.concurrent('raw evidence', () => {
  test('a server that ignores pings is not called blocked, and its chatter does not bury its stderr', async () => {
    const [finding] = (await probe(clientFixture('raw.js', 'ignores-ping'), IMPATIENT)).result.findings;
    expect(finding.kind).toBe('handler-stuck');
    expect(finding.evidence.stderr).toContain('CLUE: no pool');
  });

  test('text on stdout is quoted, as a warning', async () => {
    const { result } = await probe(clientFixture('raw.js', 'noisy'), PATIENT);
    expect(result.passed).toBe(true);
    expect(result.findings).toMatchObject([
      { kind: 'stdout-noise', summary: expect.stringContaining('Listening on stdio') },
    ]);
  });

  test('replies that other text is glued to are quoted, and no line is blamed', async () => {
    const [finding] = (await probe(clientFixture('raw.js', 'glued'), IMPATIENT)).result.findings;
    expect(finding.kind).toBe('unexplained-hang');
    expect(finding.location).toBeUndefined();
    expect(finding.evidence.observations[0]).toMatch(/could not be read as JSON-RPC: working/);
  });
});

describe.concurrent('output', () => {
  test('--json prints metrics.json, and --capture-stderr keeps stderr beside it', async () => {
    const flags = [...PATIENT, ...calling('crash'), '--capture-stderr', '--output-dir', 'ünï code'];
    const { result, cwd, stdout, stderr } = await probe(SDK, flags);
    const read = (file: string) => readFileSync(join(cwd, 'ünï code', result.run_id, file), 'utf8');
    expect(result.run_id).toMatch(/^[0-9A-HJKMNP-TV-Z]{26}$/);
    expect(read('metrics.json')).toBe(stdout);
    expect(read('report.md')).toContain('## crashed (error)');
    expect(read('server-stderr.log')).toContain('out of luck');
    expect(read('server-stderr/session-000001.log')).toBe(read('server-stderr.log'));
    expect(stderr).toBe('');
  });

  test('the summary fits one screen, marks the line and names the report', async () => {
    const flags = [...IMPATIENT, ...calling('hang'), '--concurrent', '200', '--startup-timeout', '60s'];
    const { stdout, cwd } = await runCli(['deadlock-probe', '--server', joinCommand(SDK), ...flags]);
    expect(stdout.trimEnd().split('\n').length).toBeLessThan(24);
    expect(stdout).toMatch(/^FAIL 200 of 200 calls to hang never returned\./);
    expect(stdout).toMatch(/> +\d+ \| const never/);
    expect(stdout).toMatch(/^Hint: /m);
    expect(readFileSync(join(cwd, /^Report: (.*)$/m.exec(stdout)[1]), 'utf8')).toContain('### Stacks');
  });
});
