import type { Place } from './locator.ts';

// Nobody looks for a hang inside a small general helper: the line that calls it is the place.

export const SLEEP_HELPER = /^(m?sleep|delay|wait|pause|tick)(Sync|Ms)?$/;
export const TIMEOUT_HELPER = /^(with|race|promise|p)\w*(Timeout|Deadline)$|^(timeout|deadline)$/;
export const DEFERRED_HELPER = /^(create|make|new)?defer(red)?(Promise)?$|^withResolvers$/i;

/** Drops the innermost own function if it has such a name, and own code calls it. */
export function withoutHelper(places: Place[], name: RegExp): Place[] {
  const own = places.filter((place) => place.own);
  const [helper] = own;
  const caller = own.find((place) => place.function !== helper?.function);
  return helper && caller && name.test(helper.function) ? places.slice(places.indexOf(caller)) : places;
}
