import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openDatabase } from '../../main/store/database.ts';
import { RunStore } from '../../main/store/run-store.ts';

/** The newest run in the store of a CLI that ran in `cwd`, with the last record of each call. */
export async function latestRun(cwd: string) {
  const database = await openDatabase(join(cwd, 'home', 'workbench.db'));
  try {
    const run = new RunStore(database).get('latest');
    const calls = new Map(run.frames.flatMap((frame) => frame.calls).map((call) => [call.index, call]));
    return { ...run, calls: [...calls.values()] };
  } finally {
    database.close();
  }
}

export const repliesOf = async ({ cwd }) => (await latestRun(cwd)).calls.map(({ reply }) => reply);

/** The bytes of every file under a folder, as one text. */
export const everythingIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');
