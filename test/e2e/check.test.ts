import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { joinCommand } from '../../shared/command-line.ts';
import { lineOf } from '../support/files.ts';
import { describeWith } from '../support/requirements.ts';
import { callsIn, isAlive, reportServer, untilCalled, untilGone, WAIT } from '../web/host.ts';
import { useBrowser } from './browser.ts';

describeWith('Chromium', 'the Check screen', (chromium) => {
  const openWindow = useBrowser(chromium);

  test('goes from a command to the line where a call is stuck', async () => {
    const { page, host, addServer, toolList, field, button, bar, region, verdict, run } = await openWindow();
    await addServer();
    expect(await toolList.inputValue()).toBe('status');

    await toolList.selectOption('print_report');
    expect(JSON.parse(await field('Arguments').inputValue())).toEqual({ title: 'test' });
    await field('Arguments').fill('{"title": ');
    expect(await field('Arguments').getAttribute('aria-invalid')).toBe('true');
    expect(await button('Run').isDisabled()).toBe(true);
    expect(callsIn(host.cwd)).toEqual([]);

    await run('print_report', { Arguments: '{"title": "May"}', Calls: '3', Threshold: '500ms', Grace: '1s' });
    await verdict('Failed');
    expect(await bar('Call 1, stuck').getAttribute('aria-selected')).toBe('true');
    await bar('Call 3, stuck').click();

    const marked = page.getByRole('figure', { name: 'Source' }).locator('mark');
    expect(await marked.textContent()).toContain("await once(printer, 'ready')");
    expect(Number(await marked.getAttribute('data-line'))).toBe(lineOf(reportServer, 'await once'));
    expect(await region('Request').textContent()).toMatch(/call 3.*print_report.*"May"/);
    expect(await region('Stack').textContent()).toContain('printReport');
    expect(await page.locator('footer code').textContent()).toContain(
      `--tool print_report --args '{"title":"May"}' --concurrent 3 --hang-threshold 500ms --grace-period 1s`,
    );
    expect(new Set(callsIn(host.cwd))).toEqual(new Set(['print_report']));

    await page.keyboard.press('ArrowUp');
    expect(await region('Request').textContent()).toContain('call 2');
    await page.reload();
    await marked.waitFor();
  });

  test('the demo fails on a line, and its fixed twin passes', async () => {
    const { page, button, verdict } = await openWindow();
    await button('Run the demo').click();
    await verdict('Failed');
    expect(await page.locator('mark').textContent()).toContain('await');

    await button('Run the fixed twin').click();
    await verdict('Passed');
  });

  test('Stop leaves no process', async () => {
    const { host, addServer, run, button, bar, verdict } = await openWindow();
    await addServer();
    await run('print_report');
    await bar('Call 5, unanswered').waitFor();
    const pids = await untilCalled(host.cwd);
    expect(isAlive(pids.server)).toBe(true);

    await button('Stop').click();
    await verdict('Interrupted');
    await untilGone(pids);
  });

  test('thousands of calls stay a short list that reaches each of them', async () => {
    const { page, addServer, run, bar, verdict } = await openWindow();
    await addServer();
    await run('status', { Calls: '3000', Threshold: '1h' });
    await verdict('Passed');

    const list = page.getByRole('listbox', { name: 'Calls' });
    await list.press('End');
    await bar('Call 3000, answered').waitFor();
    expect(await list.getByRole('option').count()).toBeLessThan(50);
  });

  test('markup from a server stays text', async () => {
    const { page, addServer, run, button, region, verdict } = await openWindow();
    await addServer();
    await run('shout');
    await verdict('Passed');

    expect(await region('Reply').textContent()).toContain('<img src=x');
    await button(/^Stderr/).click();
    expect(await region('Stderr').textContent()).toContain('<b id="injected">');
    expect(await page.locator('main img, #injected').count()).toBe(0);
  });

  test('a server that exits shows the cause, its stderr and a hint', async () => {
    const { page, addServer } = await openWindow();
    await addServer(
      joinCommand([process.execPath, '-e', 'console.error("no", "database"); process.exit(3)']),
    );

    expect(await page.getByRole('alert').textContent()).toMatch(/code 3.*no database.*Hint/s);
  });

  test('secrets reach the server but not the store, and are asked for again', async () => {
    const [typed, inCommand, referred] = ['typed-5f1c9a77', 'flag-0b7e44d2', 'referred-93ac6e10'];
    const window = await openWindow({ env: { SOME_SETTING: referred } });
    const { page, host, addServer, run, field, button, verdict } = window;
    const command = joinCommand([process.execPath, reportServer, '--token', inCommand]);
    await addServer(`REPORTS_KEY=${typed} ${command}`);
    await run('whoami', { Calls: '1', Threshold: '1h' });
    await verdict('Passed');

    await page.reload();
    await verdict('Passed');
    expect(await field('Server').inputValue()).toContain('[redacted]');
    await field('Server').fill(command);
    expect(await field('Variable 1 value').inputValue()).toBe('');
    expect(await button('Run').isDisabled()).toBe(true);

    await field('Variable 1 value').fill(`\${SOME_SETTING}`);
    await button('Run').click();
    await expect.poll(() => callsIn(host.cwd), WAIT).toEqual([`whoami ${typed}`, `whoami ${referred}`]);
    await verdict('Passed');

    const home = join(host.cwd, 'home');
    const stored = readdirSync(home)
      .map((name) => readFileSync(join(home, name), 'latin1'))
      .join();
    expect(stored).toContain('SOME_SETTING');
    for (const secret of [typed, inCommand, referred]) expect(stored).not.toContain(secret);
  });

  test('a page without the token says how to get in', async () => {
    const { page, host, errors, button } = await openWindow();
    await button('Run the demo').waitFor();
    expect(page.url()).not.toContain(host.token);

    await page.evaluate(() => sessionStorage.clear());
    await page.reload();
    expect(await page.getByRole('alert').textContent()).toContain('no valid token');
    // The browser logs the refused socket.
    await expect.poll(() => errors, WAIT).toEqual([expect.stringContaining('WebSocket')]);
    errors.length = 0;
  });
});
