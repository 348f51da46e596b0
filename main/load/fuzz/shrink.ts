import type { Input } from './input.ts';

/** Whether a fresh server fails on these inputs. Nothing once no more reruns can be made. */
export type Fails = (inputs: readonly Input[]) => Promise<boolean | undefined>;

export interface Shrunk {
  inputs: readonly Input[];
  /** A rerun failed on them. Otherwise they are all that the server had been sent. */
  confirmed: boolean;
  /** The reruns did not run out. */
  minimal: boolean;
}

/** Takes away inputs, and then size, for as long as the failure stays. */
export async function shrink(history: readonly Input[], rerun: Fails): Promise<Shrunk> {
  const best = { inputs: history, confirmed: false, minimal: true };
  const adopt = async (inputs: readonly Input[]): Promise<boolean> => {
    const fails = best.minimal ? await rerun(inputs) : undefined;
    if (fails === undefined) best.minimal = false;
    if (fails) Object.assign(best, { inputs, confirmed: true });
    return fails === true;
  };
  if (!(await adopt(history.slice(-1))) && !(history.length > 1 && (await adopt(history)))) return best;

  await dropNeedless(best.inputs, async (rest) => (best.minimal ? adopt(rest) : undefined));
  for (const [index, { scale }] of best.inputs.entries()) {
    if (scale) await bisect(scale.size, (size) => adopt(best.inputs.with(index, scale.resize(size))));
  }
  return best;
}

/** Tries without ever smaller spans of the items, and goes on from each try that fails. It ends when `fails` cannot tell. */
export async function dropNeedless<Item>(
  items: readonly Item[],
  fails: (rest: readonly Item[]) => Promise<boolean | undefined>,
): Promise<void> {
  let kept = items;
  for (let span = kept.length; span > 1; ) {
    span = Math.ceil(span / 2);
    for (let from = 0; from < kept.length; ) {
      const rest = kept.toSpliced(from, span);
      const failed = rest.length > 0 && (await fails(rest));
      if (failed === undefined) return;
      if (failed) kept = rest;
      else from += span;
    }
  }
}

/** It halves the ratio, not the gap, so that a few reruns already find the order of magnitude. */
async function bisect(failing: number, fails: (size: number) => Promise<boolean>): Promise<void> {
  let [passes, least] = [0, failing];
  while (least - passes > 1) {
    const size = Math.max(passes + 1, Math.floor(Math.sqrt(passes * least)));
    if (await fails(size)) least = size;
    else passes = size;
  }
}
