import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findElectron } from '../../main/workbench/window/electron-binary.ts';
import { runCli } from '../support/cli.ts';
import { projectRoot, scratchFolder } from '../support/files.ts';

function withElectron(script: string) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'electron'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return {
    env: {
      ELECTRON_OVERRIDE_DIST_PATH: folder,
      ELECTRON_RUN_AS_NODE: '1',
      DISPLAY: ':stand-in',
      SSH_CONNECTION: '',
    },
  };
}

// The stand-in is a shell script, under the name that the binary has on Linux or before it is installed.
const standInFits = process.platform === 'linux' || (process.platform === 'darwin' && !findElectron().binary);

describe.runIf(standInFits)('with a display and Electron', () => {
  test('no command opens the package as the desktop app', async () => {
    const { code, stdout } = await runCli([], withElectron('echo "$1 [$ELECTRON_RUN_AS_NODE]"'));

    expect({ code, stdout }).toEqual({ code: 0, stdout: `${projectRoot} []\n` });
  });

  test('an app that cannot start points to the browser', async () => {
    const { code, stderr } = await runCli(['ui'], withElectron('exit 5'));

    expect(code).toBe(2);
    expect(stderr).toMatch(/exit code 5.*Hint:.*--browser/s);
  });
});
