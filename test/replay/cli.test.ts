import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, test } from 'vitest';
import { readScript } from '../../main/replay/read-script.ts';
import { joinCommand } from '../../shared/command-line.ts';
import { runResultSchema } from '../../shared/run-result.ts';
import { cliFile, IMPATIENT, PATIENT, runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';
import { runConfig, serverTable } from '../support/load.ts';
import { call, client, reply, traceFile, triggers, witness } from './traces.ts';

const target = (command: string[]) => ['--server', joinCommand(command), '--startup-timeout', '60s'];

/** Writes each batch of messages at once, and waits for one reply to it. */
async function recordThroughTap(command: string[], batches: { body: string }[][]) {
  const folder = scratchFolder();
  const file = join(folder, 'trace.jsonl');
  const tap = spawn(process.execPath, [cliFile, 'tap', '--trace', file, '--', ...command], {
    env: { ...process.env, MCP_WORKBENCH_HOME: join(folder, 'home') },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const closed = once(tap, 'close');
  const replies = createInterface({ input: tap.stdout })[Symbol.asyncIterator]();
  for (const batch of batches) {
    tap.stdin.write(batch.map(({ body }) => `${body}\n`).join(''));
    await replies.next();
  }
  tap.stdin.end();
  await closed;
  return file;
}

describe.concurrent('replay', () => {
  test('brings back a hang of two overlapping calls that tap recorded, and shrinks the trace to them', async () => {
    const clientInfo = { name: 'client', version: '1' };
    const file = await recordThroughTap(triggers(), [
      [
        client({
          id: 0,
          method: 'initialize',
          params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo },
        }),
      ],
      [client({ method: 'notifications/initialized' }), call(1, 'status')],
      [call(2, 'audit')],
      [call(3, 'audit'), call(4, 'status'), call(5, 'balance')],
    ]);
    const faulty = await runCli([
      'replay',
      file,
      ...target(triggers()),
      ...IMPATIENT,
      '--minimize',
      '--json',
    ]);
    const result = runResultSchema.parse(JSON.parse(faulty.stdout));
    expect(faulty.code).toBe(1);
    expect(faulty.stderr).toContain('will call status (2 times), audit (2 times) and balance.');
    expect(result).toMatchObject({
      deadlock_count: 2,
      details: { minimized: { from: 5, calls: 2, complete: true } },
    });
    expect(result.findings[0]).toMatchObject({ kind: 'handler-stuck', location: { file: triggers()[1] } });

    const small = join(dirname(file), 'trace.min.jsonl');
    expect((await readScript(small)).steps.map(({ kind }) => kind)).toEqual(['send', 'send']);
    const fixed = await runCli([
      'replay',
      small,
      ...target(triggers('--sound')),
      ...PATIENT,
      '--allow-host',
      'localhost',
    ]);
    expect(fixed.stdout).toMatch(/^Replaying .* will call audit and balance\.\n\nPASS /);
    expect(fixed.code).toBe(0);
  });

  test('sends replacements, and writes them nowhere', async () => {
    const [key, token] = ['key-4f9a8b7c6d', 'token-1a2b3c4d'];
    const args = { a: '[REDACTED]', b: 'Bearer [redacted]', n: '[redacted]' };
    const file = traceFile([
      call(1, 'echo', args),
      reply(1, JSON.stringify({ a: key, b: `Bearer ${token}`, n: 6 })),
    ]);
    const cwd = dirname(file);
    const replacements = ['--replace', `echo.a=${key}`, '--replace', 'n:=7', '--replace-from-env', 'b=PLAIN'];
    const { code, stdout } = await runCli(
      [
        'replay',
        file,
        ...target(witness),
        ...PATIENT,
        ...replacements,
        '--fail-on-diff',
        '--minimize',
        '--json',
      ],
      { cwd, env: { PLAIN: token } },
    );
    expect(code).toBe(1);
    expect(JSON.parse(stdout).details).toMatchObject({
      redacted: ['echo.a', 'echo.b', 'echo.n'],
      differences: [{ path: '$.content[0].text.n', replayed: '7' }],
      minimized: { calls: 1 },
    });
    const written = readdirSync(cwd, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name !== 'trace.jsonl')
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
    expect(written.length).toBeGreaterThan(3);
    expect([stdout, ...written].join()).not.toMatch(new RegExp(`${key}|${token}`));
  });

  test('plays what run --trace wrote, and turns it into a config that runs', async () => {
    const args = { text: 'grüß', password: 'hunter2hunter2' };
    const patterns = [{ steps: [{ tool: 'slowly' }, { tool: 'echo', args }] }];
    const { result, cwd } = await runConfig(
      {
        server: { ...serverTable(witness), env: { MODE: 'slow' } },
        scenario: { type: 'pattern', concurrent: 2, sessions: 2, duration: '200ms', patterns },
        thresholds: { hang_timeout: '30s' },
      },
      ['--trace', 'traces/run.jsonl'],
    );
    expect(result.trace_path).toBe('traces/run.jsonl');
    expect(readFileSync(join(cwd, 'traces/run.jsonl'), 'utf8')).not.toContain(args.password);
    const { messages } = await readScript(join(cwd, 'traces/run.jsonl'));
    const replace = messages.some(({ tool }) => tool === 'echo') ? ['--replace', 'password=other'] : [];
    const replayed = await runCli(
      ['replay', 'traces/run.jsonl', ...target(witness), ...PATIENT, ...replace, '--fail-on-diff', '--json'],
      { cwd },
    );
    // Each session also listed the tools.
    const total_requests = result.throughput.total_requests + 2;
    expect(JSON.parse(replayed.stdout)).toMatchObject({ passed: true, throughput: { total_requests } });

    const { stdout: toml } = await runCli(['replay', 'traces/run.jsonl', '--to-pattern'], { cwd });
    const again = await runConfig(
      toml.replace('"10s"', '"100ms"').replace('[server]', '[server]\nstartup_timeout = "60s"'),
    );
    expect(again.result.passed).toBe(true);
    expect(again.result.operations.map(({ name }) => name)).toContain('slowly');
  });
});
