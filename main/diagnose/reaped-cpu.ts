import { readFile } from 'node:fs/promises';

const MS_PER_TICK = 10;

/** The CPU time of the children that these processes have waited for, which may have lived between two samples. */
export async function reapedCpuMs(pids: readonly number[]): Promise<number> {
  if (process.platform !== 'linux') return 0;
  const stats = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '')));
  return stats.reduce((sum, stat) => {
    const [cutime = 0, cstime = 0] = stat.slice(stat.lastIndexOf(')')).split(' ').slice(14, 16).map(Number);
    return sum + MS_PER_TICK * (cutime + cstime);
  }, 0);
}
