import { basename } from 'node:path';
import type { Location, Stack, Wait } from '../../shared/stacks.ts';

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

export function describePlace({ file, line, function: name }: Location): string {
  return `${name} (${basename(file)}:${line})`;
}
