import { badUsage } from '../../shared/errors.ts';
import type { ReplayRequest } from '../../shared/replay.ts';
import { countOf, listOf, someOf } from '../../shared/wording.ts';
import { paramsOf, sentMessages } from './messages.ts';
import { holdsRedacted, Replacements } from './redacted.ts';

const NAMES_SHOWN = 10;

export interface Preview {
  /** What the replay will do, a sentence each. */
  lines: string[];
  /** The names of the values that the trace has redacted. */
  redacted: string[];
}

/** Throws if a replacement names no redacted value. */
export function previewReplay(request: ReplayRequest): Preview {
  const { script } = request;
  const replacements = new Replacements(request.replacements);
  const [tools, others] = [new Map<string, number>(), new Map<string, number>()];
  for (const message of sentMessages(script).values()) {
    const name = message.tool ?? message.method;
    const counts = message.tool === undefined ? others : tools;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    if (holdsRedacted(message.body)) replacements.fill(paramsOf(message).params, name);
  }
  for (const { method, answer } of script.questions)
    if (answer && 'result' in answer) replacements.fill(answer.result, method);

  const redacted = [...replacements.met.keys()];
  const missing = redacted.filter((name) => replacements.met.get(name) === undefined);
  const replaced = redacted.filter((name) => !missing.includes(name));
  const used = new Set(replacements.met.values());
  // One that is malformed may be a bare secret, so it is not quoted.
  const unused = Object.keys(request.replacements).findIndex((name) => !used.has(name));
  if (unused >= 0) {
    throw badUsage(
      `Replacement number ${unused + 1} names no redacted value.`,
      `${script.file} has redacted ${someOf(redacted, NAMES_SHOWN) || 'nothing'}.`,
    );
  }
  const sentence = (start: string, names: string[]): string[] =>
    names.length > 0 ? [`${start} ${listOf(names)}.`] : [];
  const counted = (counts: Map<string, number>): string[] =>
    [...counts].map(([name, count]) => (count > 1 ? `${name} (${countOf(count, 'time')})` : name));
  const lines = [
    `Replaying ${script.file} will call ${listOf(counted(tools)) || 'no tool'}.`,
    ...sentence('It also sends', counted(others)),
    ...sentence('Redacted, and replaced:', replaced),
    ...sentence('Redacted, and sent as that mark:', missing),
    ...missing
      .slice(0, 1)
      .map((name) => `To send a value, add --replace ${name}=VALUE or --replace-from-env ${name}=VARIABLE.`),
  ];
  return { lines, redacted };
}
