import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { joinCommand } from '../../shared/command-line.ts';
import { REPORT_FORMATS, REPORTS } from '../../shared/runs.ts';
import { PATIENT, probe, startCli } from '../support/cli.ts';
import { serverTable, startConfig } from '../support/load.ts';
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

  test.skipIf(process.platform === 'win32')(
    'a load is followed live, exports in every format, and opens a stuck call at its line',
    async () => {
      const { page, host, field, button, region, verdict } = await openWindow();
      const load = (scenario, thresholds) => {
        const config = {
          server: serverTable(server),
          scenario: { type: 'sustained', ...scenario },
          thresholds,
        };
        const cli = startConfig(config, [], { cwd: host.cwd });
        onTestFinished(() => void cli.child.kill('SIGKILL'));
        return cli;
      };

      const endless = load(
        { tool: 'status', rate: 20, duration: '1h' },
        { p99_latency: '1h', hang_timeout: '1h' },
      );
      await button('Runs').click();
      await button(/^Running/).click();
      await region('Measures')
        .getByText(/\dm?s$/)
        .first()
        .waitFor();
      endless.child.kill('SIGINT');
      await verdict('Interrupted');
      await page.getByRole('row', { name: /^p99_latency <= 1h .* met$/ }).waitFor();
      expect((await endless.finished).stdout).toMatch(
        /^STOPPED .*\nThis report is partial.*\nHint: .*\n\nScenario/,
      );

      const stuck = load(
        { tool: 'print_report', args: { title: 'May' }, duration: '200ms' },
        { hang_timeout: '300ms' },
      );
      for (const format of REPORT_FORMATS) {
        await field('Export format').selectOption(format);
        const [download] = await Promise.all([page.waitForEvent('download'), button('Export').click()]);
        expect(download.suggestedFilename().split('.')[1]).toBe(REPORTS[format].extension);
        expect(readFileSync(await download.path(), 'utf8')).toContain('p99_latency');
      }

      await stuck.finished;
      await button('Runs').click();
      await button(/^Failed/).click();
      await region('Inspector').getByText("await once(printer, 'ready');").waitFor();
    },
  );
});
