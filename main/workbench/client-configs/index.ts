import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { WorkbenchError } from '../../../shared/errors.ts';
import type { TargetInput } from '../../../shared/target.ts';
import { CLIENTS } from './clients.ts';
import { EntryProblem } from './entry-problem.ts';
import { clash, notFound, unreadable, unusable } from './failures.ts';
import { readSources, type Source } from './search.ts';
import { toTarget } from './to-target.ts';

const switchedOffSchema = z.union([
  z.object({ disabled: z.literal(true) }),
  z.object({ enabled: z.literal(false) }),
]);

/** The server that MCP clients on this machine know as `NAME`, or that one of them knows as `CLIENT:NAME`. */
export async function targetFromClientConfig(reference: string): Promise<TargetInput> {
  const chosen = CLIENTS.find(({ id }) => reference.toLowerCase().startsWith(`${id}:`));
  const name = chosen ? reference.slice(chosen.id.length + 1) : reference;
  const sources = readSources(chosen ? [chosen] : CLIENTS);

  const defining = definingSources(name, sources);
  const outcomes = defining.map((source) => outcomeOf(name, source, sources));
  const [first] = outcomes;
  if (!first) throw notFound(name, sources);
  const agree = outcomes.every((outcome) => isDeepStrictEqual(comparable(outcome), comparable(first)));
  if (!agree) throw clash(name, defining);
  if (first instanceof WorkbenchError) throw first;
  return first;
}

/** Each client's winning table for the name. A server that is switched off counts only if no client has it on. */
function definingSources(name: string, sources: Source[]): Source[] {
  const winners = CLIENTS.flatMap(
    (client) => sources.find((source) => source.client === client && source.servers.has(name)) ?? [],
  );
  const switchedOn = winners.filter(({ servers }) => !switchedOffSchema.safeParse(servers.get(name)).success);
  return switchedOn.length > 0 ? switchedOn : winners;
}

export function outcomeOf(name: string, source: Source, sources: Source[]): TargetInput | WorkbenchError {
  const overriding = sources
    .slice(0, sources.indexOf(source))
    .find(({ client, broken }) => client === source.client && broken);
  if (overriding) return unreadable(name, overriding);
  try {
    return toTarget(source.servers.get(name), source);
  } catch (error) {
    if (error instanceof EntryProblem) return unusable(name, source, error);
    throw error;
  }
}

/** Definitions that fail for the same reason leave nothing to choose between. */
function comparable(outcome: TargetInput | WorkbenchError): unknown {
  return outcome instanceof WorkbenchError ? outcome.hint : outcome;
}
