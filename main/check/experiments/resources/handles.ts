import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { isZombie } from '../../../client/process/proc-files.ts';
import type { HandleCounts } from '../../../diagnose/handle-counts.ts';
import type { Redactor } from '../../../redaction/redactor.ts';
import type { Trial } from '../../trial.ts';
import { processOf } from './levels.ts';

const SORTS_NAMED = 4;
const COMMAND_CHARS = 120;
const SOCKET_TABLES = ['tcp', 'tcp6', 'udp', 'udp6'];

export interface Handle {
  kind: keyof HandleCounts;
  pid: number;
  /** The same for as long as it is open. */
  id: string;
  /** Redacted, such as `pipe`. */
  what: string;
  /** A wider description, for handles that each have a `what` of their own. */
  sort?: string;
}

export interface Member {
  pid: number;
  parent: number;
  zombie: boolean;
  /** Redacted. It is empty where there is no /proc. */
  command: string;
}

/** /proc is read without waiting, so that a listing shows one moment. What has just gone is empty. */
function orEmpty<Value>(look: () => Value, empty: Value): Value {
  try {
    return look();
  } catch {
    return empty;
  }
}

const read = (path: string): string => orEmpty(() => readFileSync(path, 'utf8'), '');
const list = (path: string): string[] => orEmpty(() => readdirSync(path), []);

export function readMember(pid: number, redactor: Redactor): Member {
  const [stat, line] = [read(`/proc/${pid}/stat`), read(`/proc/${pid}/cmdline`)];
  const [, name = '', parent] = /\((.*)\) \S (\d+)/s.exec(stat) ?? [];
  const command = redactor.excerpt(line.replaceAll('\0', ' ').trim() || name, COMMAND_CHARS);
  return { pid, parent: Number(parent), zombie: isZombie(pid), command: command.replace(/\s+/g, ' ') };
}

/** All that the server's tree has open, but for the sockets of its own clients. Only Linux shows it. */
export function listHandles(trial: Trial): Handle[] {
  const { redactor, target } = trial.link.server;
  const pids = processOf(trial).child.tree.glance();
  const ownPort = target.url ? Number(new URL(target.url).port) : undefined;
  const sockets = socketPorts();

  const descriptor = (pid: number, number: string): Handle[] => {
    const link = orEmpty(() => readlinkSync(`/proc/${pid}/fd/${number}`), '');
    const [, type, inode = ''] = /^(socket|pipe):\[(\d+)\]$/.exec(link) ?? [];
    const ports = sockets.get(inode);
    if (!link || (ports && ports.local === ownPort)) return [];
    const handle = { kind: 'descriptors' as const, pid, id: `${pid} ${number} ${link}` };
    if (type)
      return [{ ...handle, what: ports?.remote ? `socket to port ${ports.remote}` : type, sort: type }];
    const path = redactor.text(link);
    return [{ ...handle, what: `open file ${path}`, sort: `open file in ${dirname(path)}` }];
  };
  const ofProcess = (pid: number): Handle[] => {
    const { zombie, parent, command } = readMember(pid, redactor);
    // Once its parent has gone, it is the system that has yet to reap it.
    if (!command || (zombie && !pids.includes(parent))) return [];
    const [numbers, threads] = [list(`/proc/${pid}/fd`), list(`/proc/${pid}/task`)];
    const sort = zombie ? 'zombie child, which ended and was never waited for' : 'child process';
    return [
      { kind: 'processes', pid, id: `process ${pid}`, what: `${sort}: ${command}`, sort },
      ...threads.map((id): Handle => ({ kind: 'threads', pid, id: `thread ${id}`, what: 'thread' })),
      ...numbers.flatMap((number) => descriptor(pid, number)),
    ];
  };
  return pids.flatMap(ofProcess);
}

/** A new child counts once, without what it has open itself. */
export function newHandles(before: readonly Handle[], now: readonly Handle[]): Handle[] {
  const [ids, pids] = [new Set(before.map(({ id }) => id)), new Set(before.map(({ pid }) => pid))];
  return now.filter(({ id, kind, pid }) => !ids.has(id) && (kind === 'processes' || pids.has(pid)));
}

/** A line for each of the commonest sorts, such as `Left behind: 40 × pipe`. */
export function describeHandles(handles: readonly Handle[]): string[] {
  const tally = (names: readonly string[]): Map<string, number> =>
    names.reduce((counts, name) => counts.set(name, (counts.get(name) ?? 0) + 1), new Map<string, number>());
  const alike = tally(handles.map(({ what }) => what));
  const counts = [...tally(handles.map(({ what, sort }) => (alike.get(what) === 1 && sort) || what))];
  return counts
    .sort(([, a], [, b]) => b - a)
    .slice(0, SORTS_NAMED)
    .map(([what, count]) => `Left behind: ${count} × ${what}.`);
}

/** By inode. */
function socketPorts(): Map<string, { local: number; remote: number }> {
  const tables = SOCKET_TABLES.map((table) => read(`/proc/net/${table}`));
  const portOf = (address = ''): number => Number.parseInt(address.split(':')[1] ?? '', 16);
  const rows = tables.flatMap((table) => table.split('\n')).map((row) => row.trim().split(/\s+/));
  return new Map(rows.map((row) => [String(row[9]), { local: portOf(row[1]), remote: portOf(row[2]) }]));
}
