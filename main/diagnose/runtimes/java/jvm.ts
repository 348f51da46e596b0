import { readFile, realpath, stat } from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { delimiter, join } from 'node:path';

export interface Jvm {
  pid: number;
  /** Its JDK's or JRE's folder. */
  home: string;
  version: number;
  /** The main class, jar or source launcher, then the arguments, joined by spaces. */
  command: string;
  classPath: string[];
  cwd: string;
}

/** The Java processes among `pids`, found as `jps` finds them: by the file of counters that each keeps. */
export async function findJvms(pids: number[], cwd: string): Promise<Jvm[]> {
  const found = await Promise.all(pids.map((pid) => readJvm(pid, cwd).catch(() => undefined)));
  return found.filter((jvm) => jvm !== undefined);
}

async function readJvm(pid: number, cwd: string): Promise<Jvm | undefined> {
  const temporary = process.platform === 'linux' ? '/tmp' : tmpdir();
  const file = join(temporary, `hsperfdata_${userInfo().username}`, String(pid));
  // A JVM that was killed leaves its file behind, and its pid may since have gone to another program.
  if ((await stat(file)).mtimeMs < performance.timeOrigin) return undefined;
  const counters = await readFile(file, 'utf8');
  // A text counter's value follows its name, after up to a word of padding.
  const text = (name: string): string => new RegExp(`${name}\0{1,8}([^\0]*)`).exec(counters)?.[1] ?? '';
  return {
    pid,
    home: text('java.property.java.home'),
    version: Number.parseInt(text('java.property.java.version'), 10) || 0,
    command: text('sun.rt.javaCommand'),
    classPath: text('java.property.java.class.path').split(delimiter).filter(Boolean),
    cwd: await realpath(`/proc/${pid}/cwd`).catch(() => cwd),
  };
}
