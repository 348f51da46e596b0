import { readdir } from 'node:fs/promises';

export interface HandleCounts {
  descriptors: number;
  threads: number;
  processes: number;
}

/** Only Linux shows these to another process. */
export async function countHandles(pids: readonly number[]): Promise<HandleCounts | undefined> {
  if (process.platform !== 'linux' || pids.length === 0) return undefined;
  const entries = async (folder: string): Promise<number> => {
    const listings = await Promise.all(pids.map((pid) => readdir(`/proc/${pid}/${folder}`).catch(() => [])));
    return listings.reduce((sum, { length }) => sum + length, 0);
  };
  const [descriptors, threads] = await Promise.all([entries('fd'), entries('task')]);
  return { descriptors, threads, processes: pids.length };
}
