import { isDeepStrictEqual } from 'node:util';
import type { GoldenCase, ToolCall } from '../../shared/golden.ts';
import { isObject } from '../../shared/json.ts';
import type { Answer } from './model-api.ts';

/** Why an answer fails its case, or nothing. Other calls beside the expected one are allowed, unless forbidden. */
export function faultIn({ calls, fault }: Answer, expected: GoldenCase): string | undefined {
  const { expectTool, forbiddenTools } = expected;
  if (fault) return fault;
  const forbidden = calls.find(({ name }) => forbiddenTools?.includes(name));
  if (forbidden) return `called ${forbidden.name}, which is forbidden`;
  if (calls.length === 0) return expectTool === null ? undefined : 'called no tool';
  const faults = calls.filter(({ name }) => name === expectTool).map((call) => argumentFault(call, expected));
  if (faults.length > 0) return faults.includes(undefined) ? undefined : faults[0];
  return `chose ${[...new Set(calls.map(({ name }) => name))].join(', ')} instead of ${expectTool ?? 'no tool'}`;
}

function argumentFault(
  call: ToolCall,
  { requiredArgs = [], expectArgs = {} }: GoldenCase,
): string | undefined {
  if (!isObject(call.arguments)) return 'wrote arguments that are not a JSON object';
  const given = new Map(Object.entries(call.arguments));
  const faults = [
    ...requiredArgs
      .filter((name) => (given.get(name) ?? '') === '')
      .map((name) => (given.has(name) ? `left ${name} empty` : `left out ${name}`)),
    ...Object.entries(expectArgs)
      .filter(([name, value]) => !isDeepStrictEqual(given.get(name), value))
      .map(([name, value]) =>
        given.has(name)
          ? `gave ${name} ${JSON.stringify(given.get(name))} instead of ${JSON.stringify(value)}`
          : `left out ${name}`,
      ),
  ];
  return [...new Set(faults)].join('; ') || undefined;
}
