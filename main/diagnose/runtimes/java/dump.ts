import type { Location, Wait } from '../../../../shared/stacks.ts';
import type { Thread } from '../thread-dumps/threads.ts';

export interface JavaFrame extends Location {
  /** The ids of the monitors that it has entered. */
  monitors: string[];
}

export interface JavaThread extends Pick<Thread, 'name' | 'isMain' | 'activity' | 'waitsFor'> {
  frames: JavaFrame[];
  /** The ids of the `java.util.concurrent` locks that it holds. */
  synchronizers: string[];
}

const FRAME = /^\s+(?:at )?(?:[\w.@-]*\/){0,2}([^\s(/]+\.[^\s(/]+)\((?:[^)]*\/)?([^:)]*)(?::(\d+))?\)/;
const OBJECT =
  /^\s+- (locked|waiting to lock|waiting to re-lock in wait\(\)|parking to wait for|waiting on)? *<([^>]+)>/;

/** What a thread waits for, by the JDK's frames on top of its stack and their notes. The first match wins. */
const WAITS: [RegExp, Thread['activity'], Wait['kind']?][] = [
  [/waiting to (re-)?lock|Class initialization monitor|\bBLOCKED\b/, 'blocked', 'lock'],
  [/Lock(\$\w+)?\.(lock|lockInterruptibly|tryLock|readLock|writeLock)\(/, 'blocked', 'lock'],
  [/java\.lang\.(UNIX)?Process/, 'blocked', 'child-process'],
  [
    /FileInputStream\.read[\s\S]*BufferedInputStream\.read|ServerSocket\w*\.accept|SelectorImpl\.select/,
    'listening',
  ],
  [/Semaphore\./, 'blocked', 'semaphore'],
  [/(Queue|Deque)\.(take|poll|put|offer)/, 'blocked', 'queue'],
  [/CompletableFuture\./, 'blocked', 'promise'],
  [/FutureTask\.|ForkJoinTask\.|Thread\.join/, 'blocked', 'task'],
  [/Thread\.sleep/, 'blocked', 'sleep'],
  [/\b(java\.io|java\.net|sun\.nio)\./, 'blocked', 'io'],
  [/\.(await|wait)/, 'blocked', 'event'],
];

export function isJdk(frame: Location): boolean {
  return /^(java|javax|jdk|sun|com\.sun)\./.test(frame.function);
}

/** The threads in the output of `jstack -l`. */
export function parseJstack(dump: string): JavaThread[] {
  // A deadlock report at the end repeats the stacks.
  const [threads = ''] = dump.split(/^Found one Java-level deadlock/m);
  return threads.split(/^(?=")/m).flatMap((block) => {
    const name = /^"(.*)" #/.exec(block)?.[1];
    // The stack of a carrier thread ends where the virtual thread's begins.
    if (name === undefined || block.includes('Carrying virtual thread')) return [];
    const [stack = '', owned = ''] = block.split('Locked ownable synchronizers:');
    const synchronizers = [...owned.matchAll(/<(\w+)> \(a (?!.*\$Worker)/g)].map(([, id = '']) => id);
    return { ...parseThread(name, stack), synchronizers };
  });
}

/** The virtual threads in the output of `Thread.dump_to_file`. */
export function parseVirtualThreads(dump: string): JavaThread[] {
  return dump.split(/^(?=#\d)/m).flatMap((block) => {
    const [, id, name] = /^(#\d+) "(.*)" virtual\b/.exec(block) ?? [];
    return id ? { ...parseThread(name || `virtual thread ${id}`, block), synchronizers: [] } : [];
  });
}

/** The frames in the lines of a stack trace, innermost first. Generated classes have no line and are left out. */
export function parseFrames(lines: string[]): JavaFrame[] {
  const frames: JavaFrame[] = [];
  for (const text of lines) {
    const [, name, file = '', line] = FRAME.exec(text) ?? [];
    if (name && (line || file === 'Native Method')) {
      frames.push({ function: name, file, line: Number(line ?? 0), monitors: [] });
    }
    const [, relation, id = ''] = OBJECT.exec(text) ?? [];
    if (relation === 'locked') frames.at(-1)?.monitors.push(id);
  }
  return frames;
}

function parseThread(name: string, stack: string): Omit<JavaThread, 'synchronizers'> {
  const lines = stack.split(/\r?\n/);
  const thread = { name, isMain: name === 'main', frames: parseFrames(lines) };
  const awaited = lines.map((line) => OBJECT.exec(line)).find((match) => match?.[1] && match[1] !== 'locked');
  const id = awaited?.[2];
  // A thread inside Object.wait() has let go of the monitor that it is listed with.
  for (const frame of thread.frames) frame.monitors = frame.monitors.filter((monitor) => monitor !== id);

  const waits = /\b(BLOCKED|(TIMED_)?WAITING)\b|Class initialization monitor|VirtualThread\.park/.test(stack);
  const [top] = thread.frames;
  const inSystemCall = top?.line === 0 && !/^java\.(lang\.(?!Process|UNIXProcess)|util\.)/.test(top.function);
  if (!waits && !inSystemCall) return { ...thread, activity: 'spinning' };

  // The notes of the first frame outside the JDK count, and its name does not.
  const outside = lines.flatMap((line, index) =>
    parseFrames([line]).some((frame) => !isJdk(frame)) ? [index] : [],
  );
  const notes = lines
    .slice(outside[0] ?? lines.length)
    .slice(1, 2)
    .filter((line) => /^\s+- waiting/.test(line));
  const evidence = [...lines.slice(0, outside[0]), ...notes].join('\n');
  const [, activity = 'blocked', kind] = WAITS.find(([pattern]) => pattern.test(evidence)) ?? [];
  return { ...thread, activity, waitsFor: kind && { kind, id } };
}
