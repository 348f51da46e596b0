import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lineOf } from '../support/files.ts';
import { describeWith } from '../support/requirements.ts';
import { callsIn, reportServer, WAIT } from '../web/host.ts';
import { choosePath, expectAccessible, openTab, useBrowser } from './browser.ts';

const SPIKE = [
  '# Größe matters',
  '[thresholds]',
  'p99_latency = "1h" # generous',
  'hang_timeout = "1h"',
  '[scenario]',
  'type = "spike"',
  'warmup = "1s"',
  'spike_duration = "1h"',
  'baseline_rate = 20',
  'spike_rate = 50',
  '',
].join('\r\n');

const STUCK = `[server]
command = ${JSON.stringify(process.execPath)}
args = [${JSON.stringify(reportServer)}]
env = { REPORTS_KEY = "from-the-file" }
startup_timeout = "1m"
[scenario]
type = "deadlock_probe"
tool = "print_report"
args = { title = "May" }
concurrent = 2
hang_threshold = "300ms"
grace_period = "300ms"
`;

describeWith('Chromium', 'the Load tab', (chromium) => {
  const openWindow = useBrowser(chromium);

  test('edits a real file with help, runs it through a reload, and finds a stuck line', async () => {
    const { page, host, addServer, button, region, verdict } = await openWindow();
    const shows = (locator, text) => locator.filter({ hasText: text }).waitFor();
    const editor = page.locator('.view-lines');
    const problems = page.getByRole('list', { name: 'Problems' });
    const target = page.getByRole('note', { name: 'Target' });
    const file = join(host.cwd, 'bench.toml');
    writeFileSync(file, SPIKE);
    await addServer();
    await openTab(page, 'Load');
    await shows(target, 'the server above');
    await button('Open').click();
    await choosePath(page, file);
    await shows(problems, /scenario needs one of tool.*line 5/);
    expect(await button('Run').isDisabled()).toBe(true);

    await editor.click();
    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.type('tool = "sho');
    await page.getByRole('option', { name: '"shout"' }).waitFor();
    await page.keyboard.press('Enter');
    await problems.waitFor({ state: 'detached' });
    // Monaco drops a hover that is due while it redraws, so the pointer goes there until one shows.
    const pointAtName = async () => {
      const line = await editor.locator('.view-line > span', { hasText: 'shout' }).boundingBox();
      const help = await page.locator('.monaco-hover').allTextContents();
      await page.mouse.move(line.x + line.width - 20, line.y + 5);
      return help.join();
    };
    await expect.poll(pointAtName, { ...WAIT, interval: 500 }).toContain('<b id="injected">bold</b>');
    await button('Save').click();
    await expect.poll(() => readFileSync(file, 'utf8'), WAIT).toBe(`${SPIKE}tool = "shout"`);
    expect(callsIn(host.cwd)).toEqual([]);

    await button('Run').click();
    await shows(region('Over time'), /Successes a second\s*[1-9]/);
    await page.reload();
    await shows(editor, 'Größe');
    // A run that is over needs two points for a chart.
    await shows(region('Measures'), /Calls\s*(?:[6-9]\d|[\d,]{3})/);
    await button('Stop').click();
    await verdict('Interrupted');
    await region('Over time').getByRole('application').focus();
    await page.keyboard.press('Home');
    await shows(region('Over time'), /at \d/);
    await page.keyboard.press('+');
    await button('Reset zoom').click();
    await shows(region('Measures'), /[1-9][\d,]* succeeded/);
    expect(await page.locator('#injected').count()).toBe(0);

    await editor.click();
    await page.keyboard.type(' # mine');
    writeFileSync(file, STUCK);
    await shows(page.getByRole('alert'), 'changed on disk');
    await button('Save').click();
    await button('Cancel').click();
    expect(readFileSync(file, 'utf8')).toBe(STUCK);
    await button('Discard my edits').click();
    await shows(target, /own \[server\].*report-server/);
    await button('Run').click();
    await verdict('Failed');
    const marked = page.getByRole('figure', { name: 'Source' }).locator('mark');
    expect(Number(await marked.getAttribute('data-line'))).toBe(lineOf(reportServer, 'await once'));
    expect(callsIn(host.cwd)).toContain('print_report from-the-file');
    await expectAccessible(page);
  });
});
