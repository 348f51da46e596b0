import { _electron } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findElectron } from '../../main/workbench/window/electron-binary.ts';
import { controls } from '../e2e/browser.ts';
import { projectRoot, scratchFolder } from '../support/files.ts';
import { WAIT } from '../web/host.ts';

const { binary } = findElectron();
const skipped = !binary && !process.env.REQUIRE_ELECTRON;
if (skipped) process.stderr.write('Skipped the real Electron app: its binary is not installed\n');

test.skipIf(skipped)('the real Electron app finds the line in the demo', async () => {
  expect(binary, 'REQUIRE_ELECTRON is set, but "npx install-electron" has not been run').toBeDefined();
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const app = await _electron.launch({
    executablePath: binary,
    args: [projectRoot],
    env: { ...env, MCP_WORKBENCH_HOME: scratchFolder(), MCP_WORKBENCH_LAUNCHER_PID: String(process.pid) },
  });
  onTestFinished(() => app.close());
  const page = await app.firstWindow();
  page.setDefaultTimeout(WAIT.timeout);
  const { button, verdict } = controls(page);

  await button('Run the demo').click();
  await verdict('Failed');
  expect(await page.locator('mark').textContent()).toContain('await');
  expect(await page.evaluate('typeof require + typeof process')).toBe('undefinedundefined');
});
