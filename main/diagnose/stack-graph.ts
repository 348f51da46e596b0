import type { Location, Stack } from '../../shared/stacks.ts';

/** The innermost frame in the server's own code. */
export function placeOf(stack: Stack | undefined): Location | undefined {
  const frame = stack?.frames.find(({ own }) => own);
  return frame && { file: frame.file, line: frame.line, function: frame.function };
}

export function placeKey(stack: Stack | undefined): string {
  const place = placeOf(stack);
  return place ? `${place.file}:${place.line}` : '';
}

/** Go and Java do not say which thread reads the requests, so any of theirs that is blocked may be it. */
export function mayHoldEventLoop({ activity, on_event_loop, runtime }: Stack): boolean {
  return activity === 'blocked' && (on_event_loop || runtime === 'go' || runtime === 'java');
}

/** Who works for which request, and who waits for whom. */
export class StackGraph {
  readonly stacks: readonly Stack[];
  readonly #byRequest = new Map<unknown, Stack[]>();
  readonly #byHeld = new Map<string, Stack[]>();

  constructor(stacks: readonly Stack[]) {
    this.stacks = stacks;
    for (const stack of stacks) {
      for (const id of stack.request_ids) append(this.#byRequest, id, stack);
      for (const { id } of stack.holds) if (id) append(this.#byHeld, id, stack);
    }
  }

  serving(requestId: number): readonly Stack[] {
    return this.#byRequest.get(requestId) ?? [];
  }

  /** A stack that holds what this one waits for. Another is preferred to the waiter, as a semaphore has many. */
  holderFor(waiter: Stack): Stack | undefined {
    const holders = this.#byHeld.get(waiter.waits_for?.id ?? '') ?? [];
    return (
      holders.find(({ waits_for }) => waits_for?.id !== waiter.waits_for?.id) ??
      holders.find((holder) => holder === waiter) ??
      holders[0]
    );
  }

  /** The waiter, its holder, that one's holder and so on, each once. */
  chainFrom(waiter: Stack): Stack[] {
    const chain = new Set([waiter]);
    for (const stack of chain) chain.add(this.holderFor(stack) ?? stack);
    return [...chain];
  }

  waitsForOwnLock(stack: Stack): boolean {
    const holder = this.holderFor(stack);
    if (!holder || stack.waits_for?.kind !== 'lock' || holder.waits_for?.id !== stack.waits_for.id)
      return false;
    return holder === stack || holder.request_ids.some((id) => stack.request_ids.includes(id));
  }

  /** Whether following its holders leads back to it. */
  inCycle(stack: Stack): boolean {
    return stack.in_cycle || this.holderFor(this.chainFrom(stack).at(-1) ?? stack) === stack;
  }
}

export function append<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}
