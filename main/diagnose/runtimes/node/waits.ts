import type { Stack, Wait } from '../../../../shared/stacks.ts';
import type { Locator, Place } from './locator.ts';
import { lockOfTurn, locksOf } from './locks.ts';
import type { Chain } from './promise-chain.ts';

const TIMER_PROMISE = /\bPromise(<.*>)?\(\s*\(?[\w\s,]*\)?\s*=>\s*\{?\s*([\w ]+= )?set(Timeout|Immediate)\(/;
const CHILD_COMMAND =
  /\b(?:exec|spawn|fork)\w*\(\s*['"`](?:[^'"`\s]*\/)?([\w.-]+)(?:(?: |['"`],\s*\[['"`])([a-z][a-z-]{0,15})['"` ])?/;
const CHILD_USE =
  /(?<!\.)\b(exec|execa|execFile|spawn|fork)\(|\.(execFile|spawn|fork)\(|['"](exit|close)['"].*\bcode\b|\b(child|proc)\w*(\.on|, ['"])/i;
const EVENT_NAME = /\b(?:on|once|addEventListener)\((?:[\w$.#]+,\s*)?['"`](?!error['"`])([\w:.-]{1,40})['"`]/;
const AWAITED_NAME = /\b(?:await|return) ((?:[\w$#]+\.)*[\w$#]+)\s*(?:[;),]|$)/;
const IO_MODULE = /^node:(net|_?tls|_?http|dns|fs|internal\/(deps\/undici|fs|streams|webstreams|dns))/;

/** What a chain of promises waits for, as far as the modules and the words at its end tell. */
export function describeWaits(
  chain: Chain,
  places: Place[],
  locator: Locator,
): Pick<Stack, 'waits_for' | 'holds'> {
  const { awaited: named, holds } = locksOf(places);
  const { currentTurn } = chain.leaf;
  const awaited = currentTurn && !named?.id ? lockOfTurn(currentTurn) : named;
  const outside = chain.inCycle ? undefined : outsideWait(chain, places, locator);
  const name = AWAITED_NAME.exec(places.find(({ own }) => own)?.statement ?? '')?.[1];
  // A lock may be made of timers or events, but not of the network.
  const external = outside?.kind === 'io' || outside?.kind === 'child-process';
  const wait = (external ? outside : (awaited ?? outside)) ?? { kind: 'promise', name };
  return { waits_for: { id: String(chain.leaf.id), ...wait }, holds };
}

/** A timer, a child, an event or the network. */
function outsideWait({ leaf }: Chain, places: Place[], locator: Locator): Wait | undefined {
  const statement = places.find(({ own }) => own)?.statement ?? '';
  const [maker] = leaf.frames;
  const madeIn = (module: RegExp): boolean => leaf.frames.slice(0, 2).some(({ file }) => module.test(file));

  const wrapsTimer = maker && leaf.kind === 'constructed' && TIMER_PROMISE.test(locator.textAt(maker));
  if (wrapsTimer || madeIn(/^node:timers/)) return { kind: 'sleep' };
  if (madeIn(/^node:child_process/) || CHILD_USE.test(statement)) {
    return { kind: 'child-process', name: CHILD_COMMAND.exec(statement)?.slice(1).join(' ').trim() };
  }
  const event = EVENT_NAME.exec(statement)?.[1];
  if (event === 'data' || event === 'end') return { kind: 'io' };
  if (event || maker?.file === 'node:events') return { kind: 'event', name: event && `'${event}'` };
  if (!madeIn(IO_MODULE)) return undefined;
  return { kind: 'io', name: /\bfetch\(/.test(statement) ? 'fetch' : undefined };
}

/** Whether own code is waiting to hear from a worker thread. */
export function waitsForWorker({ leaf }: Chain, places: Place[]): boolean {
  const own = places.filter((place) => place.own).slice(0, 2);
  const words = [...own.map((place) => `${place.function} ${place.statement}`), leaf.frames[0]?.file];
  return /worker|thread|postMessage|['"]message['"]|piscina|tinypool/i.test(words.join(' '));
}
