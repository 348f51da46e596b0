import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** Linux's numbers for read, readv, recvfrom, recvmsg and splice. */
const READ_CALLS = { x64: [0, 19, 45, 47, 275], arm64: [63, 65, 207, 212, 76] }[process.arch as string] ?? [];
const EPOLLIN = 1;

/** A process may end, or be another user's, at any look. */
function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

const textOf = (pid: number, file: string): string =>
  attempt(() => readFileSync(`/proc/${pid}/${file}`, 'utf8')) ?? '';
const namesIn = (pid: number, folder: string): string[] =>
  attempt(() => readdirSync(`/proc/${pid}/${folder}`)) ?? [];

/** What a descriptor is open on, such as `socket:[4711]`. Only Linux shows it. */
export function openOn(pid: number, descriptor: number | string): string | undefined {
  return attempt(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`));
}

/** Whether a process waits for input on that socket, in a blocking read or in an event loop. Having it open is not enough. */
export function isReading(pid: number, socket: string): boolean {
  const open = namesIn(pid, 'fd').map((name) => ({ descriptor: Number(name), on: openOn(pid, name) }));
  const held = open.filter(({ on }) => on === socket).map(({ descriptor }) => descriptor);
  if (held.length === 0) return false;
  const blocksOnIt = (thread: string): boolean => {
    const [call, descriptor] = textOf(pid, `task/${thread}/syscall`).split(' ').map(Number);
    return READ_CALLS.includes(call as number) && held.includes(descriptor as number);
  };
  const pollsIt = ({ descriptor, on }: (typeof open)[number]): boolean =>
    on === 'anon_inode:[eventpoll]' &&
    [...textOf(pid, `fdinfo/${descriptor}`).matchAll(/^tfd:\s*(\d+) events:\s*(\w+)/gm)].some(
      ([, watched, events = '']) => held.includes(Number(watched)) && Number.parseInt(events, 16) & EPOLLIN,
    );
  return open.some(pollsIt) || namesIn(pid, 'task').some(blocksOnIt);
}

/** How many times it has written to any file, or 0 where the system does not count that. */
export function writeCount(pid: number): number {
  return Number(/^syscw: (\d+)/m.exec(textOf(pid, 'io'))?.[1] ?? 0);
}

/** Whether any of its threads is on a core or wants one. */
export function isRunning(pid: number): boolean {
  return namesIn(pid, 'task').some((thread) => /\) R [^)]*$/.test(textOf(pid, `task/${thread}/stat`)));
}

export function programOf(pid: number): string {
  return textOf(pid, 'comm').trim();
}

/** It has ended, whether or not its parent has noticed. */
export function hasEnded(pid: number): boolean {
  return !/\) [^Z] [^)]*$/.test(textOf(pid, 'stat'));
}

/** It has ended, and its parent has not asked how. */
export function isZombie(pid: number): boolean {
  return /\) Z [^)]*$/.test(textOf(pid, 'stat'));
}
