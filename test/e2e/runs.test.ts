import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PATIENT, probe, runCli } from '../support/cli.ts';
import { runConfig, serverTable, startConfig } from '../support/load.ts';
import { describeWith } from '../support/requirements.ts';
import { callsIn, reportServer, WAIT } from '../web/host.ts';
import { choosePath, expectAccessible, useBrowser } from './browser.ts';

const MARKUP = '<b id="injected">x</b>';

describeWith('Chromium', 'the Runs screen', (chromium) => {
  const openWindow = useBrowser(chromium);
  const server = [process.execPath, reportServer, MARKUP];
  const load = (duration: string) => ({
    server: serverTable(server),
    scenario: { type: 'sustained', tool: 'status', rate: 20, duration },
    thresholds: { hang_timeout: '1h' },
  });

  test('runs from a terminal are listed, followed, searched, compared, exported, deleted and repeated', async () => {
    const { page, host, field, button, region, verdict } = await openWindow();
    const { cwd } = host;
    const rows = page.getByRole('listbox', { name: /^Runs/ }).getByRole('option');
    const row = (name: RegExp) => rows.and(page.getByRole('option', { name }));
    const expectRows = (count: number) => expect.poll(() => rows.count(), WAIT).toBe(count);
    await button('Runs').click();
    await page.getByText('No runs yet').waitFor();

    const endless = startConfig(load('1h'), [], { cwd });
    onTestFinished(() => void endless.child.kill('SIGKILL'));
    await row(/^Running .*report-server.mjs .*<b id.* status sustained/).click();
    await region('Over time').locator('canvas').first().waitFor();
    const [{ result }] = await Promise.all([
      runConfig(load('1200ms'), [], { cwd }),
      probe(server, ['--tool', 'shout', '--env', 'REPORTS_KEY=first-5f1c9a77', ...PATIENT], { cwd }),
    ]);
    endless.child.kill('SIGKILL');
    await verdict('Interrupted');
    await button('Back to all runs').click();
    await row(/^Interrupted/).waitFor();
    await expectRows(3);
    await expectAccessible(page);

    await row(/^Passed.* shout deadlock_probe/).click();
    await page.getByRole('option', { name: /^Call 5/ }).waitFor();
    expect(await page.locator('#injected').count()).toBe(0);
    await page.keyboard.press('ControlOrMeta+[');

    await field('Search the runs').fill('STATUS report-server');
    await field('Verdict').selectOption('Interrupted');
    await expectRows(1);
    await field('Verdict').selectOption('Any verdict');
    await expectRows(2);
    await field('Search the runs').press('ArrowDown');
    for (const key of ['Home', 'Space', 'ArrowDown', 'Space', 'ControlOrMeta+Enter'])
      await page.keyboard.press(key);
    await region('Over time').waitFor();
    const [, ...words] = (await page.locator('.command-bar code').innerText()).split(' ');
    const compared = JSON.parse((await runCli([...words, '--json'], { cwd })).stdout);
    expect(compared.current_run_id).toBe(result.run_id);
    await page.getByRole('status').getByText(compared.summary).waitFor();
    expect(await page.locator('tbody td:nth-of-type(2)').allInnerTexts()).toEqual(
      compared.metrics.map(({ current }) => current),
    );
    await expectAccessible(page);

    await button(/^Current/).click();
    await field('Export format').selectOption('json');
    await button('Export').click();
    await choosePath(page, 'kept.json');
    await page.getByText('Saved kept.json').waitFor();
    expect(JSON.parse(readFileSync(join(cwd, 'kept.json'), 'utf8'))).toEqual(result);

    await button('Back to all runs').click();
    await expectRows(2);
    await page.keyboard.press('Delete');
    await page
      .getByRole('dialog', { name: 'Delete 2 runs?' })
      .getByRole('button', { name: 'Delete' })
      .click();
    await button('Show all runs').click();
    await page.reload();
    await expectRows(1);

    await row(/deadlock_probe/).click();
    await button('Run again').click();
    await field('Variable 1 value').fill('second-81d3b6f0');
    await button('Run').click();
    await expect.poll(() => callsIn(cwd), WAIT).toContain('shout second-81d3b6f0');
    expect(callsIn(cwd).join()).not.toContain('redacted');
  });
});
