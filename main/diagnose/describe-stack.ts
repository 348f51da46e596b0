import { basename } from 'node:path';
import type { Location, Stack, Wait } from '../../shared/stacks.ts';
import type { StackGraph } from './stack-graph.ts';

const WAIT_NOUNS: Record<Wait['kind'], [article: string, noun: string]> = {
  lock: ['a', 'lock'],
  semaphore: ['a', 'semaphore'],
  event: ['an', 'event'],
  queue: ['a', 'queue'],
  promise: ['a', 'promise'],
  task: ['another', 'task'],
  'thread-pool': ['a', 'thread pool'],
  'child-process': ['a', 'child process'],
  sleep: ['a', 'timer'],
  io: ['a', 'read or write'],
};

export function describeWait({ kind, name }: Wait, runtime: Stack['runtime']): string {
  const [article, noun] = kind === 'promise' && runtime !== 'node' ? ['a', 'future'] : WAIT_NOUNS[kind];
  if (kind === 'sleep' || kind === 'io') return `${article} ${noun}${name ? ` (${name})` : ''}`;
  return name ? `the ${noun} ${name}` : `${article} ${noun}`;
}

/** Such as ", waiting for the lock db", or nothing. */
export function describeWaiting(stack: Stack, graph: StackGraph): string {
  const wait = stack.waits_for && describeWait(stack.waits_for, stack.runtime);
  if (graph.waitsForOwnLock(stack)) return `, waiting for ${wait}, which the same call holds`;
  if (graph.inCycle(stack)) return `, waiting ${wait ? `for ${wait} ` : ''}in a cycle`;
  return wait ? `, waiting for ${wait}` : '';
}

export function describePlace({ file, line, function: name }: Location): string {
  return `${name} (${basename(file)}:${line})`;
}
