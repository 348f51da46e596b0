import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { lineOf, scratchFolder, serverFile } from '../support/files.ts';
import { describeWith } from '../support/requirements.ts';
import { untilGone, WAIT } from '../web/host.ts';
import { expectAccessible, useBrowser } from './browser.ts';

const fixture = serverFile('check', 'printer.mjs');
const SECRET = 'typed-5f1c9a77';

describeWith('Chromium', 'the Check tab', (chromium) => {
  const openWindow = useBrowser(chromium);

  test('goes from one press to the stuck line, and on to the editor', async () => {
    const editor = join(scratchFolder(), 'code');
    writeFileSync(editor, '#!/bin/sh\necho "$@" > "$0.log"\n', { mode: 0o755 });
    const window = await openWindow({ env: { LAUNCH_EDITOR: editor } });
    const { page, host, addServer, field, button, region, verdict } = window;
    const inFolder = (name: string) => join(host.cwd, name);
    const tab = (name: RegExp) => page.getByRole('tab', { name });
    const firstBar = page.getByRole('listbox', { name: 'Calls' }).getByRole('option').first();
    const marked = page.getByRole('figure', { name: 'Source' }).locator('mark');
    writeFileSync(inFolder('package.json'), '{}');
    writeFileSync(inFolder('server.mjs'), `import ${JSON.stringify(pathToFileURL(fixture))};\n`);

    // No tool is read-only, so none is called until it is included.
    await addServer([process.execPath, 'server.mjs']);
    await button('Run').click();
    await verdict('Untested');
    await button('Include: print').click();
    await page.keyboard.insertText('{"title": ');
    expect(await button('Run').isDisabled()).toBe(true);
    await page.keyboard.insertText(`"May", "token": "${SECRET}"}`);
    await field('Threshold').fill('1h');
    await page.getByText('has its real effect').waitFor();
    await expectAccessible(page);

    // A reload picks the run up, and Stop keeps it.
    await page.keyboard.press('ControlOrMeta+Enter');
    await tab(/^Stderr \d/).waitFor();
    await page.reload();
    expect(await firstBar.textContent()).toMatch(/^print.*unanswered$/);
    await button('Stop').click();
    await verdict('Interrupted');
    await untilGone(JSON.parse(readFileSync(inFolder('pids.json'), 'utf8')));
    await tab(/^Stderr/).click();
    expect(await region('Stderr').textContent()).toContain('<b id="injected">');
    expect(await page.locator('main img, #injected').count()).toBe(0);

    // An edit checks it again.
    await button(/^Settings/).click();
    await field('Threshold').fill('500ms');
    await field('Grace').fill('500ms');
    await button(/^Settings/).click();
    await page.getByRole('switch', { name: 'Watch' }).check();
    await page.getByText(`files in ${host.cwd}`).waitFor();
    appendFileSync(inFolder('server.mjs'), '// edited\n');
    await verdict('Failed');
    await page.getByText('server.mjs changed').waitFor();
    expect(existsSync(inFolder('erased'))).toBe(false);

    await firstBar.click();
    const line = lineOf(fixture, 'await once');
    expect(await marked.getAttribute('data-line')).toBe(String(line));
    expect(await region('Finding').textContent()).toMatch(/Handler stuck.*on a lone first call/);
    expect(await region('Request').textContent()).toContain('"May"');
    expect(await region('Stack').textContent()).toContain('print');
    expect(await region('See it again').textContent()).toContain('--tool print');
    await expectAccessible(page);
    await button('Open in editor').click();
    await expect
      .poll(() => existsSync(`${editor}.log`) && readFileSync(`${editor}.log`, 'utf8'), WAIT)
      .toContain(`${fixture}:${line}`);

    // The timeline zooms and pans by key, drag and wheel, and reads out what is under the pointer.
    const ticks = () => page.locator('.gridline').allTextContents();
    const whole = await ticks();
    await firstBar.hover();
    await page.getByRole('tooltip').getByText('print, stuck').waitFor();
    const { x, y, width } = await firstBar.boundingBox();
    for (const move of [
      () => page.getByRole('listbox', { name: 'Calls' }).press('+'),
      () => page.mouse.wheel(-2_000, 0),
      async () => {
        await page.mouse.down();
        await page.mouse.move(x + width / 4, y + 4);
        await page.mouse.up();
      },
    ]) {
      const before = await ticks();
      await move();
      await expect.poll(ticks, WAIT).not.toEqual(before);
    }
    await button('Fit').click();
    expect(await ticks()).toEqual(whole);

    // The run and its settings come back, without the secret.
    await page.reload();
    await marked.waitFor();
    expect(await field('Threshold').inputValue()).toBe('500ms');
    expect(await field('Tool 1 arguments').inputValue()).toMatch(/May.*\[redacted\]/);
    expect(await button('Run').isDisabled()).toBe(true);
    const stored = readdirSync(inFolder('home')).map((name) =>
      readFileSync(inFolder(`home/${name}`), 'latin1'),
    );
    expect(stored.join()).toContain('May');
    expect(stored.join()).not.toContain(SECRET);

    // The demo is a deadlock probe.
    await button('Add a server').click();
    await button('Run the demo').click();
    await marked.getByText('ready').waitFor();
    await button('Run the fixed twin').click();
    // Its limits are a second each, which a stalled machine can miss, so any verdict will do.
    await button('Run the fixed twin').waitFor({ state: 'detached' });
    await button('Run again').waitFor();
    expect(await field('Server').inputValue()).toContain('library-fixed.js');
  });
});
