import type { Wait } from '../../../../shared/stacks.ts';
import type { Locator, Place } from './locator.ts';
import type { Chain } from './promise-chain.ts';

const TIMER_PROMISE = /\bPromise(<.*>)?\(\s*\(?[\w\s,]*\)?\s*=>\s*\{?\s*([\w ]+= )?set(Timeout|Immediate)\(/;
const CHILD_COMMAND =
  /\b(?:exec|spawn|fork)\w*\(\s*['"`](?:[^'"`\s]*\/)?([\w.-]+)(?:(?: |['"`],\s*\[['"`])([a-z][a-z-]{0,15})['"` ])?/;
const CHILD_USE =
  /(?<!\.)\b(exec|execFile|spawn|fork)\(|\.(execFile|spawn|fork)\(|['"](exit|close)['"].*\bcode\b|\b(child|proc)\w*(\.on|, ['"])/i;
const EVENT_NAME = /\b(?:on|once|addEventListener)\((?:[\w$.#]+,\s*)?['"`](?!error['"`])([\w:.-]{1,40})['"`]/;
const AWAITED_NAME = /\b(?:await|return) ((?:[\w$#]+\.)*[\w$#]+)\s*(?:[;),]|$)/;
const RECEIVER = /((?:[\w$#]+\.)*[\w$#]+)\.(?:acquire|lock|runExclusive|withLock|take|wait|run|use)\w*\(/;
const IO_MODULE = /^node:(net|_?tls|_?http|dns|fs|internal\/(deps\/undici|fs|streams|webstreams|dns))/;

/** What a chain of promises waits for, as far as the modules and the words at its end tell. */
export function describeWait({ leaf, inCycle }: Chain, places: Place[], locator: Locator): Wait {
  const id = String(leaf.id);
  const own = places.filter((place) => place.own);
  const statement = own[0]?.statement ?? '';
  const [maker] = leaf.frames;
  const making = maker && leaf.kind === 'constructed' ? locator.textAt(maker) : '';
  const files = [...leaf.frames, ...places.slice(0, own[0] && places.indexOf(own[0]))].map(
    ({ file }) => file,
  );
  const madeIn = (module: RegExp): boolean => module.test(maker?.file ?? '');

  if (!inCycle) {
    if (madeIn(/^node:timers/) || TIMER_PROMISE.test(making)) return { kind: 'sleep' };
    if (madeIn(/^node:child_process/) || CHILD_USE.test(statement)) {
      return { kind: 'child-process', name: CHILD_COMMAND.exec(statement)?.slice(1).join(' ').trim(), id };
    }
    const event = EVENT_NAME.exec(statement)?.[1];
    if (event || madeIn(/^node:events/)) return { kind: 'event', name: event && `'${event}'`, id };
    if (madeIn(IO_MODULE) || (/\bfetch\(/.test(statement) && files.some((file) => IO_MODULE.test(file)))) {
      return { kind: 'io', name: /\bfetch\(/.test(statement) ? 'fetch' : undefined, id };
    }
  }

  const near = own.slice(0, 2);
  const receiver = near.map((place) => RECEIVER.exec(place.statement)?.[1]).findLast(Boolean);
  const words = [
    receiver,
    ...places.slice(0, own[0] ? places.indexOf(own[0]) + 1 : 0).map((place) => place.function),
  ].join(' ');
  if (/sem(aphore)?\b|semaphore|pool|permit|slot|limit/i.test(words))
    return { kind: 'semaphore', name: receiver, id };
  if (/mutex|(\b|_)lock|[a-z]Lock|acquire|exclusive/.test(words) || /Mutex|Exclusive/.test(words)) {
    return { kind: 'lock', name: receiver, id };
  }
  return { kind: 'promise', name: AWAITED_NAME.exec(statement)?.[1], id };
}

/** Whether own code is waiting to hear from a worker thread. */
export function waitsForWorker({ leaf }: Chain, places: Place[]): boolean {
  const own = places.filter((place) => place.own).slice(0, 2);
  const words = [...own.map((place) => `${place.function} ${place.statement}`), leaf.frames[0]?.file];
  return /worker|thread|postMessage|['"]message['"]|piscina|tinypool/i.test(words.join(' '));
}
