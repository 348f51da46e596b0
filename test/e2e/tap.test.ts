import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith } from '../support/requirements.ts';
import { PLAIN, rawClient } from '../tap/support.ts';
import { expectAccessible, useBrowser } from './browser.ts';

describeWith('Chromium', 'a run of tap', (chromium) => {
  const openWindow = useBrowser(chromium);

  test('is set up from Runs, and grows there with its hang and its searchable traffic', async () => {
    const { page, host, button, region } = await openWindow();
    await button('Runs').click();
    await button('Record a real client…').click();
    await page.getByLabel('Client', { exact: true }).selectOption('codex');
    expect(await region('In ~/.codex/config.toml').textContent()).toContain('"tap", "--"');
    await button('Close').click();

    const flags = ['--hang-threshold', '300ms', '--grace-period', '300ms', '--trace', 'trace.jsonl'];
    const client = rawClient([...flags, ...PLAIN], { MCP_WORKBENCH_HOME: join(host.cwd, 'home') });
    await client.request(0, 'initialize');
    await page.getByRole('option', { name: /^Running .* tap/ }).click();
    await client.call(1, 'echo', { text: '<b id="injected">needle</b>' });
    await page.getByLabel('Search traffic').fill('needle');
    await page.getByText('2 of 4 match').waitFor();
    expect(await page.locator('#injected').count()).toBe(0);
    await expectAccessible(page);

    void client.call(2, 'stuck');
    await page.getByText('// never settles').waitFor();
    await client.end();
    await page.getByRole('button', { name: 'Export', exact: true }).waitFor();
  });
});
