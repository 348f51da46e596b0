import { type ChildProcessByStdio, spawn } from 'node:child_process';
import type { Writable } from 'node:stream';

/** Every descendant inherits this variable, so even one that left for a session of its own can be found. */
export const TREE_MARKER = 'MCP_WORKBENCH_TREE';

const SCRIPT = `
while read -r line; do pids=$line; done
kill -s KILL -- $pids $(grep -lsF "$1" /proc/[0-9]*/environ | cut -d/ -f3)
[ -z "$2" ] || rm -rf -- "$2"`;

/**
 * Ends a server when we are killed and cannot. It is a shell that reads process ids from a pipe, and the
 * kernel closes that pipe however we die. On Windows, Node's job object ends the child instead.
 */
export class Reaper {
  /** The entry in the environment of each process that it guards. */
  readonly marker: string;
  readonly #shell: ChildProcessByStdio<Writable, null, null> | undefined;

  constructor(marker: string, scratchDirectory = '') {
    this.marker = marker;
    if (process.platform === 'win32') return;
    this.#shell = spawn('/bin/sh', ['-c', SCRIPT, 'mcp-workbench-reaper', marker, scratchDirectory], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.#shell.on('error', () => {});
    this.#shell.stdin.on('error', () => {});
  }

  /** A negative id names a process group. */
  guard(pids: readonly number[]): void {
    this.#shell?.stdin.write(`${pids.join(' ')}\n`);
  }

  /** Lets us exit, upon which it does its work. */
  unref(): void {
    this.#shell?.unref();
  }

  dismiss(): void {
    this.#shell?.kill('SIGKILL');
  }
}
