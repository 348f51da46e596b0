import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 5;

/** The text of a file once it exists, or nothing after the timeout. Its writer must rename it into place. */
export async function waitForFile(path: string, timeoutMs: number): Promise<string | undefined> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const text = await readFile(path, 'utf8').catch(() => undefined);
    if (text !== undefined || performance.now() >= deadline) return text;
    await sleep(POLL_MS);
  }
}
