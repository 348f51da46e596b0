import { expect, test } from 'vitest';
import { Locator } from '../../main/diagnose/runtimes/node/locator.ts';
import { threadStack } from '../../main/diagnose/runtimes/node/thread-stacks.ts';
import { lineOf, serverFile } from '../support/files.ts';

const file = serverFile('node', 'threads.mjs');

function frame(name: string, head: string, text = head) {
  return { file, name, line: lineOf(file, text), column: 3, start: { line: lineOf(file, head), column: 2 } };
}

const loop = frame('', "'microtasks'", 'await yieldTurn()');
const helper = frame('yieldTurn', 'function yieldTurn', 'await Promise.resolve()');
const helperEntry = frame('yieldTurn', 'function yieldTurn');

// A live server gives each of these about once in a hundred captures.
test.each([
  ['only in its helper', [[helper, loop]]],
  ['mostly with no callers', [[], [helperEntry], [frame('', "'microtasks'")], [helper, loop]]],
])('a loop of microtasks that is sampled %s is placed at the loop', (_, samples) => {
  const stack = threadStack({ name: 'main', main: true, samples }, new Locator([], {}));
  expect(stack?.places[0]?.line).toBe(loop.line);
});
