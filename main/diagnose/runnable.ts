import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const LOOKS = 5;
const BETWEEN_LOOKS_MS = 20;

/** Whether one thread wants a core every time that it is looked at. On a crowded machine it may get little of one. */
export async function staysRunnable(pids: readonly number[]): Promise<boolean> {
  if (process.platform !== 'linux') return false;
  const listings = pids.map(async (pid) => {
    const threads = await readdir(`/proc/${pid}/task`).catch(() => []);
    return threads.map((thread) => `/proc/${pid}/task/${thread}/stat`);
  });
  let suspects = (await Promise.all(listings)).flat();
  for (let look = 0; look < LOOKS && suspects.length > 0; look++) {
    if (look > 0) await sleep(BETWEEN_LOOKS_MS);
    const stats = await Promise.all(suspects.map((file) => readFile(file, 'utf8').catch(() => '')));
    suspects = suspects.filter((_, index) => /\) R [^)]*$/.test(stats[index] ?? ''));
  }
  return suspects.length > 0;
}
