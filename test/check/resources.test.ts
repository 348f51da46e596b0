import { describe, expect, test } from 'vitest';
import { brief, check, checkFixture } from '../support/check.ts';
import { PATIENT } from '../support/cli.ts';
import { serverFile } from '../support/files.ts';
import { describeWith } from '../support/requirements.ts';
import { freePort, runHttpFixture, urlAt } from '../support/servers.ts';

const only = (...names: string[]) => [...PATIENT, ...names.flatMap((name) => ['--only', name])];
const ON_STDIO = only('memory-leak', 'handle-leak', 'cancel-ignored', 'orphan-process');
const linux = process.platform === 'linux';

const findingOf = ({ findings }, kind: string, tool?: string) =>
  findings.find((finding) => finding.kind === kind && finding.tool === tool);
const kbOf = ({ summary }) => Number(/about (\d+) KB/.exec(summary)?.[1]);
const statuses = (result) => result.check.experiments.slice(1).map(({ status }) => status);

describe.runIf(linux)('a Node server', () => {
  const run = (flags: string[], ...args: string[]) =>
    check(checkFixture('resources/leaks.mjs', ...args), flags);

  test('each fault is named once, with its tool and what is left', async () => {
    const { result, code } = await run(ON_STDIO);
    expect(brief(result).sort()).toEqual([
      'error cancel-ignored query',
      'error handle-leak file',
      'error memory-leak buffer',
      'error memory-leak rows',
      'warning cancel-ignored convert',
      'warning orphan-process browse',
    ]);
    expect(code).toBe(1);
    expect(kbOf(findingOf(result, 'memory-leak', 'rows')) / 32).toBeCloseTo(1, 0);
    expect(kbOf(findingOf(result, 'memory-leak', 'buffer')) / 256).toBeCloseTo(1, 0);
    expect(findingOf(result, 'memory-leak', 'rows').reproduce).toMatch(/--tool rows/);
    for (const [kind, tool, left] of [
      ['handle-leak', 'file', /open file .*leaks\.mjs/],
      ['cancel-ignored', 'query', /socket to port \d+/],
      ['cancel-ignored', 'convert', /child process: sleep/],
      ['orphan-process', 'browse', /Still running: .*setInterval/],
    ])
      expect(findingOf(result, kind, tool).evidence.observations.join('\n')).toMatch(left);
  });

  test('caches and pools that fill, calls that let go and a helper that is slow to exit all pass', async () => {
    const { result } = await run(ON_STDIO, '--sound');
    expect(brief(result)).toEqual([]);
    expect(statuses(result)).toEqual(['passed', 'passed', 'passed', 'passed']);
  });
});

describeWith('Python with mcp', 'a Python server', (python) => {
  const run = (...args: string[]) =>
    check(
      [python, serverFile('check', 'resources', 'leaks.py'), ...args],
      only('memory-leak', 'handle-leak', 'orphan-process'),
    );

  test.runIf(linux)(
    'its leak, its zombies and a thread that keeps it alive are named, and its garbage is not',
    async () => {
      const { result } = await run();
      expect(brief(result).sort()).toEqual([
        'error handle-leak notify',
        'error memory-leak page',
        'warning orphan-process',
      ]);
      expect(findingOf(result, 'handle-leak', 'notify').evidence.observations.join()).toContain('zombie');
    },
  );

  test.runIf(linux)('its twin passes', async () => {
    expect(brief((await run('--sound')).result)).toEqual([]);
  });
});

describe('abandoned sessions', () => {
  const run = async (...args: (string | number)[]) => {
    const port = await freePort();
    const command = checkFixture('resources/sessions.mjs', port, ...args);
    return (await check(command, ['--url', urlAt(port), ...only('session-leak')])).result;
  };

  test('a high cost is given, and fails the check', async () => {
    const result = await run(3_000);
    expect(brief(result)).toEqual(['error session-leak']);
    expect(result.findings[0].summary).toMatch(/about 3,[01]00 KB/);
  });

  test('the cost of the SDK alone is only told', async () => {
    const result = await run(0);
    expect(brief(result)).toEqual(['info session-leak']);
    expect(result.passed).toBe(true);
  });

  test('a server that keeps only its latest sessions passes', async () => {
    expect(brief(await run(700, '--sound'))).toEqual([]);
  });
});

test('a server that the check did not start is not tried, and the reason is given', async () => {
  const { port } = await runHttpFixture('json');
  const { result } = await check(undefined, ['--url', urlAt(port), ...ON_STDIO, '--only', 'session-leak']);
  expect(result.check.experiments.slice(1)).toEqual(
    Array(5).fill(
      expect.objectContaining({ status: 'skipped', calls: 0, note: expect.stringMatching(/--server|stdio/) }),
    ),
  );
});
