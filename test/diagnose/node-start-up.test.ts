import { describe, expect, test } from 'vitest';
import { serverFile } from '../support/files.ts';
import { expectSound, onlyError, placeIn } from '../support/node-places.ts';

const file = serverFile('node', 'start-up.mjs');

describe.concurrent('a Node server that hangs at start-up', () => {
  test.each([
    ['top-level-await', 'handler-stuck', '(opened)', 'openDatabase'],
    ['in-main', 'handler-stuck', '(opened)', 'openDatabase'],
    ['empty-loop', 'handler-stuck', '(opened)', 'openDatabase'],
    ['spin', 'busy-loop', 'while (', 'warmCache'],
    ['sync-child', 'event-loop-blocked', 'execFileSync(', 'migrate'],
  ])('%s', async (fault, kind, text, name) => {
    const command = [process.execPath, file, fault];
    const finding = await onlyError(command, ['--startup-timeout', '8s']);
    expect(finding).toMatchObject({ kind, location: placeIn(file, text, name) });
  });

  test.each(['top-level-await', 'in-main'])('the sound twin of %s passes', (style) =>
    expectSound([process.execPath, file, style], []),
  );
});
