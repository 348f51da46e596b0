import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { joinCommand } from '../../shared/command-line.ts';
import { PATIENT, probe, startCli } from '../support/cli.ts';
import { describeWith } from '../support/requirements.ts';
import { callsIn, reportServer, WAIT } from '../web/host.ts';
import { useBrowser } from './browser.ts';

describeWith('Chromium', 'the Runs screen', (chromium) => {
  const openWindow = useBrowser(chromium);
  const server = [process.execPath, reportServer];

  test('a run made in a terminal appears, opens, exports and can be deleted', async () => {
    const { page, host, field, button, bar } = await openWindow();
    await button('Runs').click();
    await page.getByText('No runs yet').waitFor();

    const { result } = await probe(server, ['--tool', 'status', ...PATIENT], { cwd: host.cwd });
    await button(/^Passed/).click();
    await bar('Call 5, answered').waitFor();

    await field('Export format').selectOption('json');
    const [download] = await Promise.all([page.waitForEvent('download'), button('Export').click()]);
    expect(JSON.parse(readFileSync(await download.path(), 'utf8'))).toEqual(result);

    await button('Delete this run').click();
    await button('Delete this run?').click();
    await page.getByText('No runs yet').waitFor();
  });

  test('a run is followed live, is interrupted when killed, and never repeats without its secret', async () => {
    const { host, field, button, bar, verdict } = await openWindow();
    const flags = ['--tool', 'print_report', '--args', '{"title":"May"}', '--hang-threshold', '1h'];
    const secret = ['--env', 'REPORTS_KEY=typed-5f1c9a77', '--startup-timeout', '60s'];
    const cli = startCli(['deadlock-probe', '--server', joinCommand(server), ...flags, ...secret], {
      cwd: host.cwd,
    });
    onTestFinished(() => void cli.child.kill('SIGKILL'));

    await button('Runs').click();
    await button(/^Running/).click();
    await bar('Call 5, unanswered').waitFor();
    cli.child.kill('SIGKILL');
    await verdict('Interrupted');

    await button('Run again').click();
    expect(await field('Variable 1 value').getAttribute('aria-invalid')).toBe('true');
    expect(await button('Run').isDisabled()).toBe(true);
    expect(callsIn(host.cwd).join()).not.toContain('redacted');

    await field('Variable 1 value').fill('second-81d3b6f0');
    await button('Runs').click();
    await button(/^Interrupted/).click();
    await button('Run again').click();
    await expect.poll(() => callsIn(host.cwd), WAIT).toContain('print_report second-81d3b6f0');
  });
});
