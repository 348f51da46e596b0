import type { Location, Wait } from '../../../../shared/stacks.ts';
import type { Thread } from '../thread-dumps/threads.ts';

export interface Goroutine extends Pick<Thread, 'name' | 'isMain' | 'activity' | 'waitsFor'> {
  frames: Location[];
}

const GOROUTINE = /^goroutine ([1-9]\d*)[^[\n]*\[([^\],]*).*:\n((?:.+\n)*)/gm;
const FRAME = /^(?!created by )(.+)\([^()]*\)\n\t(.+):(\d+)(?: .*)?$/gm;
const STANDARD_PACKAGE =
  /^(panic$|(archive|bufio|bytes|cmp|compress|container|context|crypto|database|debug|embed|encoding|errors|expvar|flag|fmt|go|hash|html|image|index|internal|io|iter|log|maps|math|mime|net|os|path|plugin|reflect|regexp|runtime|slices|sort|strconv|strings|sync|syscall|text|time|unicode|unique|vendor|weak)(\/|\.[^/]*$))/;

/**
 * What a goroutine waits for, by its state and the standard library's frames on top of its stack.
 * The first row that matches wins.
 */
const WAITS: [RegExp, Thread['activity'], Wait['kind']?][] = [
  [/^sync\.\(\*(RW)?Mutex\)\.R?Lock/m, 'blocked', 'lock'],
  [/^os\/exec\.|^os\.\(\*Process\)\.Wait/m, 'blocked', 'child-process'],
  // Unlike the pipes that Go opens itself, stdin is read in a plain system call.
  [/^syscall\n[\s\S]*^os\.\(\*File\)\.Read$|^net\..*\.Accept/m, 'listening'],
  [/^database\/sql\.\(\*DB\)\.conn$/m, 'awaiting', 'semaphore'],
  [/^(IO wait|syscall)$|^(net|io)[./]|^runtime\.netpollblock/m, 'blocked', 'io'],
  [/^sync\.\(\*WaitGroup\)\.Wait/m, 'awaiting', 'task'],
  [/^sync\.\(\*Cond\)\.Wait/m, 'awaiting', 'event'],
  [/^time\.Sleep/m, 'blocked', 'sleep'],
  [/^(chan |select)|^runtime\.(chanrecv|chansend|selectgo)/m, 'awaiting', 'queue'],
];

export function isStandard(frame: Location): boolean {
  return STANDARD_PACKAGE.test(frame.function.replace(/[[(].*/, ''));
}

/** The goroutines in what Go prints on SIGQUIT, a panic or a fatal error. */
export function parseGoroutines(dump: string): Goroutine[] {
  return [...dump.replaceAll('\r\n', '\n').matchAll(GOROUTINE)].map(([, id, state = '', body = '']) => {
    const frames = [...body.matchAll(FRAME)].map(([, name = '', file = '', line]) => ({
      file,
      line: Number(line),
      function: name,
    }));
    return { name: `goroutine ${id}`, isMain: id === '1', frames, ...activityOf(state, frames, body) };
  });
}

function activityOf(state: string, frames: Location[], body: string): Pick<Thread, 'activity' | 'waitsFor'> {
  const caller = frames.findIndex((frame) => !isStandard(frame));
  const top = frames.slice(0, caller < 0 ? undefined : caller).map((frame) => frame.function);
  // One that has only just been woken is runnable too, but still inside its wait.
  const running = /^(running|runnable|preempted|GC assist)/.test(state);
  if (running && !top.includes('runtime.gopark') && !top[0]?.startsWith('syscall.'))
    return { activity: 'spinning' };
  const evidence = `${[running && top[0]?.startsWith('syscall.') ? 'syscall' : state, ...top].join('\n')}\n`;
  const [, activity = 'awaiting', kind] = WAITS.find(([pattern]) => pattern.test(evidence)) ?? [];
  if (!kind) return { activity };
  // An argument that Go is unsure of ends in a question mark.
  const id = kind === 'lock' ? /\(\*Mutex\)\.lockSlow\((0x\w+)\)/.exec(body)?.[1] : undefined;
  return { activity, waitsFor: { kind, id } };
}
