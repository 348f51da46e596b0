import { execFile } from 'node:child_process';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { isGoBinary } from './binary.ts';

/** Go programs that start or help servers written in any language. */
const TOOL = /(^|\/)(go|esbuild|docker(-compose)?|podman|kubectl)$|\/pkg\/tool\//;

interface Process {
  pid: number;
  program: string;
  /** A path to the program that holds even after the file was replaced or deleted. */
  image: string;
  /** Known on Linux only. */
  stdin?: string;
  stderr?: string;
}

/** The process of the tree that is a server written in Go, if there is one. */
export async function findGoServer(pids: number[], cwd: string): Promise<number | undefined> {
  const tree = await Promise.all(
    pids.map((pid) => (process.platform === 'linux' ? fromProc(pid) : fromPs(pid, cwd))),
  );
  for (const [index, { pid, program, image, stdin, stderr }] of tree.entries()) {
    // A dump goes to stderr, so only a process that shares the server's can be heard.
    if (TOOL.test(program) || stderr !== tree[0]?.stderr) continue;
    const isLauncher = tree
      .slice(index + 1)
      .some((later) => stdin && later.stdin === stdin && later.stderr === stderr);
    if (!isLauncher && (await isGoBinary(image))) return pid;
  }
  return undefined;
}

/**
 * The id to send SIGQUIT to. Go can leave out the stack of a goroutine that is running on another thread,
 * and Linux delivers a signal to the thread whose id it was sent to.
 */
export async function signalTarget(pid: number): Promise<number> {
  const ids = await readdir(`/proc/${pid}/task`).catch(() => []);
  const threads = await Promise.all(
    ids.map(async (id) => {
      const stat = await readFile(`/proc/${pid}/task/${id}/stat`, 'utf8').catch(() => '');
      const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      return { id: Number(id), running: fields[0] === 'R', userTicks: Number(fields[11]) };
    }),
  );
  return threads.filter(({ running }) => running).sort((a, b) => b.userTicks - a.userTicks)[0]?.id ?? pid;
}

async function fromProc(pid: number): Promise<Process> {
  const [program = '', stdin, stderr] = await Promise.all(
    ['exe', 'fd/0', 'fd/2'].map((link) => readlink(`/proc/${pid}/${link}`).catch(() => undefined)),
  );
  return { pid, program, image: `/proc/${pid}/exe`, stdin, stderr };
}

async function fromPs(pid: number, cwd: string): Promise<Process> {
  const program = await promisify(execFile)('ps', ['-o', 'comm=', '-p', String(pid)]).then(
    ({ stdout }) => stdout.trim(),
    () => '',
  );
  // ps gives the program as it was typed.
  const image = program.includes('/') ? resolve(cwd, program) : await which(program, { nothrow: true });
  return { pid, program, image: image ?? '' };
}
