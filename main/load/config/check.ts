import type { z } from 'zod';
import { nearNames } from '../../../shared/near-names.ts';
import { isObject, type JsonObject } from '../../client/json-rpc.ts';
import { SCENARIOS } from '../scenarios/index.ts';
import type { Scenario } from '../scenarios/scenario.ts';
import { toProblems } from './issues.ts';
import { notAChoice, plainWords } from './plain-words.ts';
import { type KeyPath, keyName, type Problem } from './problem.ts';
import { configSchema } from './schema.ts';
import { serverSchema } from './server.ts';
import { serverProblems } from './server-problems.ts';
import { sloProblems } from './slo-problems.ts';
import { UnknownKeys } from './unknown-key.ts';

export interface Checked {
  problems: Problem[];
  /** Only if every problem is a warning. */
  valid?: {
    scenario: Scenario;
    /** With defaults filled in and durations in milliseconds. */
    settings: z.infer<typeof configSchema>;
    /** As written, but for the scenario's type and the keys that are ignored. */
    written: JsonObject;
  };
}

/** Finds every problem in a config's tables. */
export function checkConfig(tables: JsonObject): Checked {
  if (!isObject(tables.scenario)) return checkAs(SCENARIOS[0] as Scenario, tables);
  const { type, ...keys } = tables.scenario;
  const untyped = { ...tables, scenario: keys };
  const named = SCENARIOS.find((scenario) => scenario.type === type);
  if (named) return checkAs(named, untyped);

  // The other keys are judged as those of the scenario that was most likely meant.
  const types = SCENARIOS.map((scenario) => scenario.type);
  const [near] = typeof type === 'string' ? nearNames(type, types) : [];
  const [fewest = []] = SCENARIOS.filter((scenario) => near === undefined || scenario.type === near)
    .map((scenario) => checkAs(scenario, untyped).problems)
    .sort((a, b) => a.length - b.length);
  const message = `${type === undefined ? 'is missing. It ' : ''}${notAChoice(type, types)}`;
  return { problems: [{ path: ['scenario', 'type'], message }, ...fewest] };
}

/** One faulty value keeps zod from judging the rules between keys, so a second pass goes without the faulty keys. */
function checkAs(scenario: Scenario, tables: JsonObject): Checked {
  const schema = configSchema.extend({ scenario: scenario.schema });
  let unknownKeys: UnknownKeys | undefined;
  const parse = (input: JsonObject): { data?: unknown; problems: Problem[] } => {
    const { data, error } = schema.safeParse(input, { error: plainWords, reportInput: true });
    const problems = toProblems(error?.issues ?? [], (table, key) => {
      unknownKeys ??= new UnknownKeys(scenario);
      return unknownKeys.explain(table, key);
    });
    return { data, problems };
  };

  const first = parse(tables);
  const ofValues = first.problems.filter(({ betweenKeys }) => !betweenKeys);
  const written = ofValues.length > 0 ? withoutKeys(tables, ofValues) : tables;
  const second = ofValues.length > 0 ? parse(written) : first;
  const server = serverSchema.safeParse(written.server).data;
  const ofRules = [
    ...second.problems,
    ...(server ? serverProblems(server) : []).map((problem) => ({
      ...problem,
      path: ['server', ...problem.path],
    })),
  ];
  const problems = [
    ...ofValues,
    ...ofRules.filter((rule) => !ofValues.some((cause) => followsFrom(rule, cause))),
  ];
  if (problems.some(({ warning }) => !warning)) return { problems };

  const settings = second.data as z.infer<typeof configSchema>;
  return { problems: [...problems, ...sloProblems(settings)], valid: { scenario, settings, written } };
}

/** The key that holds the value at a path, which for an item of a list is the list's. */
function keyOf(path: KeyPath): { table: KeyPath; key: string } {
  const depth = path.findLastIndex((part) => typeof part === 'string');
  return { table: path.slice(0, depth), key: String(path[depth]) };
}

function withoutKeys(tables: JsonObject, problems: readonly Problem[]): JsonObject {
  const copy = structuredClone(tables);
  for (const { path } of problems) {
    const { table, key } = keyOf(path);
    const holder = table.reduce<JsonObject | undefined>((outer, part) => outer?.[part] as JsonObject, copy);
    delete holder?.[key];
  }
  return copy;
}

/** A table that has `tol`, or a `tool` that is no text, need not be told that it lacks a tool. */
function followsFrom(rule: Problem, cause: Problem): boolean {
  if (cause.warning) return false;
  const { table, key } = keyOf(cause.path);
  const ownPart = rule.path.slice(table.length);
  if (ownPart.length > 1 || keyName(rule.path.slice(0, table.length)) !== keyName(table)) return false;
  const names = [...ownPart, ...(table.length > 0 ? rule.message.split(/\W+/) : [])];
  return names.includes(cause.meant ?? key);
}
