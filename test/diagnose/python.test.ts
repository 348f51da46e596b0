import { copyFileSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { IMPATIENT, PATIENT, probe } from '../support/cli.ts';
import { lineOf, projectRoot, scratchFolder, serverFile } from '../support/files.ts';
import { describeWith } from '../support/requirements.ts';
import { freePort, urlAt } from '../support/servers.ts';

const fixture = (name: string) => serverFile('python', name);

const calling = (tool: string) => ['--tool', tool, '--concurrent', '3'];

/** The line of a fixture that ends in `# stuck: MARK`. */
const place = (file: string, mark: string, name: string) => ({
  file,
  line: lineOf(file, `# stuck: ${mark}`),
  function: name,
});

async function onlyFinding(command: string[], flags: string[], options?: Parameters<typeof probe>[2]) {
  const { result } = await probe(command, [...IMPATIENT, ...flags], options);
  // On a busy machine, a call that does return may also be called slow.
  const findings = result.findings.filter(({ kind }) => kind !== 'slow');
  expect(findings).toHaveLength(1);
  return findings[0];
}

/** For a server that dies, which ends the wait. */
const crashing = (tool: string) => [...calling(tool), ...PATIENT];

async function expectPass(command: string[], flags: string[], options?: Parameters<typeof probe>[2]) {
  const { result } = await probe(command, [...PATIENT, ...flags], options);
  expect(result).toMatchObject({ passed: true, findings: [], throughput: { successful_requests: 3 } });
}

const wants = (kind: string, name?: string) => ({ waits_for: name ? { kind, name } : { kind } });
const holding = (name: string) => ({ holds: expect.arrayContaining([expect.objectContaining({ name })]) });

const HANGS = {
  'threads.py': [
    ['reacquire', 'handler-stuck', 'load', { ...wants('lock', 'self.__lock'), ...holding('self.__lock') }],
    ['opposite_order', 'handler-stuck', 'transfer', holding('accounts[name]')],
    ['pool_starved', 'handler-stuck', 'summarise', wants('thread-pool')],
    ['own_thread', 'handler-stuck', 'collect', wants('queue', 'inbox')],
    ['lazy_import', 'handler-stuck', '<module>', holding('import plugin'), 'plugin.py'],
    ['spin_in_thread', 'busy-loop', 'count_down', { on_event_loop: false }],
    ['spin_in_process', 'busy-loop', 'halve', { on_event_loop: false }],
    ['poll_in_thread', 'handler-stuck', 'poll', wants('sleep')],
  ],
  'loop.py': [
    ['sleep_on_loop', 'event-loop-blocked', 'sleep_on_loop', wants('sleep')],
    ['child_on_loop', 'event-loop-blocked', 'run_helper', wants('child-process')],
    ['result_on_loop', 'event-loop-blocked', 'fetch_and_wait', { in_cycle: true }],
    ['worker_needs_loop', 'event-loop-blocked', 'worker_needs_loop', { in_cycle: true }],
    ['lock_across_await', 'event-loop-blocked', 'lock_across_await', wants('lock', 'cache_lock')],
    ['spin_on_loop', 'busy-loop', 'skip_spaces', { on_event_loop: true }],
    ['regex', 'busy-loop', 'is_words', { activity: 'spinning' }],
  ],
  'tasks.py': [
    ['event', 'handler-stuck', 'when_set', wants('event', 'ready')],
    ['nested_tasks', 'handler-stuck', 'rows', wants('queue', 'results')],
    [
      'opposite_order',
      'handler-stuck',
      'update',
      { ...wants('lock', 'orders_lock'), ...holding('users_lock') },
    ],
    ['leaked_semaphore', 'handler-stuck', 'leaked_semaphore', wants('semaphore', 'connections')],
    ['stuck_worker', 'handler-stuck', 'work', wants('event', 'permit')],
    ['dropped_job', 'handler-stuck', 'submit', wants('promise', 'reply')],
    ['yielding_spin', 'busy-loop', 'yield_until', { activity: 'spinning' }],
  ],
};

describeWith('Python with mcp', 'a server on the Python SDK', (python) => {
  // These only wait, so they go first and the rest run meanwhile.
  test.concurrent.each([
    ['import', 'wait_for_licence'],
    ['lifespan', 'connect'],
  ])('a start-up hang in %s is placed', async (stage, stuckIn) => {
    const finding = await onlyFinding([python, fixture('startup.py'), stage], ['--startup-timeout', '15s']);
    expect(finding.location).toEqual(place(fixture('startup.py'), stage, stuckIn));
  });

  for (const [name, hangs] of Object.entries(HANGS)) {
    for (const [tool, kind, stuckIn, stack, stuckFile = name] of hangs) {
      test.concurrent(`${name}: ${tool} is ${kind} in ${stuckIn}`, async () => {
        const command = [python, fixture(name)];
        const finding = await onlyFinding(command, calling(tool));
        expect(finding).toMatchObject({ kind, location: place(fixture(stuckFile), tool, stuckIn) });
        expect(finding.evidence.stacks[0]).toMatchObject(stack);
      });
    }
    test.concurrent(`${name}: the sound twins pass`, () =>
      expectPass([python, fixture(name)], calling('every_twin')));
  }

  test.concurrent.each([
    ['hard_exit', crashing],
    ['abort', crashing],
    // The interpreter then waits for the SDK's thread that reads stdin.
    ['soft_exit', calling],
  ])('%s in a tool is a crash there', async (tool, flagsFor) => {
    expect(await onlyFinding([python, fixture('loop.py')], flagsFor(tool))).toMatchObject({
      kind: 'crashed',
      location: place(fixture('loop.py'), tool, tool),
    });
  });

  test.concurrent('a held GIL is placed without signals, as on Windows', async () => {
    const withoutSignals = [
      'import faulthandler, os, runpy, site, sys',
      'vars(faulthandler).pop("register", None)',
      'site.main()',
      'sys.path.insert(0, os.path.dirname(sys.argv[1]))',
      'runpy.run_path(sys.argv[1], run_name="__main__")',
    ].join('; ');
    const command = [python, '-S', '-c', withoutSignals, fixture('loop.py')];
    expect((await onlyFinding(command, calling('regex'))).location).toEqual(
      place(fixture('loop.py'), 'regex', 'is_words'),
    );
  });

  test.concurrent('a hang behind Streamable HTTP is placed', async () => {
    const port = await freePort();
    const flags = [...calling('nested_tasks'), '--url', urlAt(port)];
    expect(await onlyFinding([python, fixture('tasks.py'), `${port}`], flags)).toMatchObject({
      kind: 'handler-stuck',
      location: place(fixture('tasks.py'), 'nested_tasks', 'rows'),
    });
  });

  test.concurrent('a sound start-up passes', () =>
    expectPass([python, fixture('startup.py'), 'none'], calling('echo')));
});

describeWith('Python with mcp', 'a Python server with no SDK', (python) => {
  const plain = fixture('plain.py');

  test.concurrent('a hang is placed, its twin passes, and the package stays clean', async () => {
    const finding = await onlyFinding([python, plain], calling('report'));
    expect(finding).toMatchObject({ kind: 'handler-stuck', location: place(plain, 'report', 'read_state') });
    expect(finding.evidence.calls).toHaveLength(3);
    await expectPass([python, plain], calling('report_fixed'));
    const shipped = readdirSync(join(projectRoot, 'resources', 'probes', 'python'), { recursive: true });
    expect(shipped.filter((name) => name.includes('__pycache__'))).toEqual([]);
  });

  test.concurrent.each([[[]], [['-I']]])('an uncaught error is placed with the flags %j', async (flags) => {
    expect(await onlyFinding([python, ...flags, plain], crashing('crash'))).toMatchObject({
      kind: 'crashed',
      location: place(plain, 'crash', 'handle'),
    });
  });

  test.concurrent('an installed package is own code, and its console script is not', async () => {
    const folder = scratchFolder();
    const installed = join(folder, 'site-packages', 'weather', '__init__.py');
    const script = join(folder, 'bin', 'weather');
    for (const file of [installed, script]) mkdirSync(dirname(file), { recursive: true });
    copyFileSync(plain, installed);
    writeFileSync(script, 'import sys\nfrom weather import main\nsys.exit(main())\n');
    const options = { env: { PYTHONPATH: join(folder, 'site-packages') } };
    const hang = await onlyFinding([python, script], calling('report'), options);
    expect(hang.location).toEqual(place(installed, 'report', 'read_state'));
    const crash = await onlyFinding([python, script], crashing('crash'), options);
    expect(crash.location).toEqual(place(installed, 'crash', 'handle'));
  });

  test.concurrent("the user's own sitecustomize still runs", async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'sitecustomize.py'), 'GREETING = "hello"\n');
    await expectPass([python, plain], [...calling('customised'), '--env', `PYTHONPATH=${folder}`]);
  });

  test
    .skipIf(process.platform === 'win32')
    .concurrent('a server that forks is not disturbed', () => expectPass([python, plain], calling('forked')));

  describeWith('uv', 'through uv', (uv) => {
    test.concurrent('a hang is placed', async () => {
      const command = [uv, 'run', '--offline', '--no-project', '--python', python, plain];
      expect((await onlyFinding(command, calling('report'))).location).toEqual(
        place(plain, 'report', 'read_state'),
      );
    });
  });
});

describeWith('Python with fastmcp', 'a server started by fastmcp run', (python) => {
  test.concurrent('a hang is placed, and its twin passes', async () => {
    const file = fixture('on_fastmcp.py');
    const command = [python, '-c', 'from fastmcp.cli import app; app()', 'run', file, '--no-banner'];
    expect(await onlyFinding(command, calling('search'))).toMatchObject({
      kind: 'handler-stuck',
      location: place(file, 'search', 'load_index'),
    });
    await expectPass(command, calling('search_fixed'));
  });
});
