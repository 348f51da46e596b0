import { type Contract, type ContractFinding, namedTools } from '../../../shared/contract.ts';
import type { Tool } from '../../../shared/jobs.ts';
import { isObject } from '../../../shared/json.ts';
import { quote } from './describe.ts';
import { valueKey } from './logic/term.ts';
import { argumentNoteChanges, resultSuspicions } from './notes.ts';
import { findRenames } from './renames.ts';
import { type Change, change, findingsOf } from './rules.ts';
import { SchemaDiffer } from './schemas.ts';
import { descriptionChanges, newSuspicions, shrinkage, textOf } from './texts.ts';

/** What the specification takes each hint to be where it is not given. */
const DEFAULT_HINTS = {
  readOnlyHint: false,
  destructiveHint: true,
  idempotentHint: false,
  openWorldHint: true,
};

const READ_ONLY_LOST =
  'The tool no longer declares readOnlyHint, so it may write, and clients may ask before each call.';

const isSame = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

function hintChanges(before: Tool, after: Tool): Change[] {
  const changes: Change[] = [];
  const others: string[] = [];
  for (const [hint, unstated] of Object.entries(DEFAULT_HINTS)) {
    const [was, is] = [before, after].map(({ annotations }) => annotations?.[hint] ?? unstated);
    if (isSame(was, is)) continue;
    if (hint === 'readOnlyHint' && was === true) changes.push(change('read-only-lost', READ_ONLY_LOST));
    else others.push(`${hint} is now ${quote(is)}`);
  }
  return others.length
    ? [...changes, change('annotation-changed', `Its hints changed: ${others.join(', ')}.`)]
    : changes;
}

function taskChanges(...tools: [before: Tool, after: Tool]): Change[] {
  const [was, is] = tools.map(
    (tool) => 'execution' in tool && isObject(tool.execution) && tool.execution.taskSupport === 'required',
  );
  return is && !was
    ? [change('task-now-required', 'The tool must now be called as a task, so a plain call is refused.')]
    : [];
}

function outputChanges(
  { outputSchema: before }: Tool,
  { outputSchema: after }: Tool,
  schemas: SchemaDiffer,
): Change[] {
  if (isSame(before ?? null, after ?? null)) return [];
  if (!after)
    return [
      change(
        'output-schema-removed',
        'The output schema was removed, so results may lack structuredContent.',
      ),
    ];
  const changes = before
    ? schemas.outputs(before, after)
    : [change('output-schema-added', 'The tool now has an output schema.')];
  return [...changes, ...resultSuspicions(before, after)];
}

function inputChanges(
  { inputSchema: before }: Tool,
  { inputSchema: after }: Tool,
  schemas: SchemaDiffer,
): Change[] {
  if (isSame(before, after)) return [];
  return [...schemas.inputs(before ?? {}, after ?? {}), ...argumentNoteChanges(before, after)];
}

function newTool({ description, inputSchema, outputSchema }: Tool): Change[] {
  return [
    change('tool-added', 'The tool is new.'),
    ...newSuspicions('', textOf(description), 'The description'),
    ...argumentNoteChanges(undefined, inputSchema),
    ...resultSuspicions(undefined, outputSchema),
  ];
}

function byName(contract: Contract): Map<string, Tool[]> {
  const groups = new Map<string, Tool[]>();
  for (const tool of namedTools(contract)) groups.get(tool.name)?.push(tool) ?? groups.set(tool.name, [tool]);
  return groups;
}

const lastOf = (tools: Tool[]): Tool => tools.at(-1) as Tool;

/** A client may take any of the tools that share a name, so each one that came or went is compared. */
function pairsOf(before: Tool[], after: Tool[]): [was: Tool, is: Tool][] {
  if (before.length === 1 && after.length === 1) return [[lastOf(before), lastOf(after)]];
  const without = (tools: Tool[], others: Tool[]): Tool[] => {
    const texts = new Set(others.map(valueKey));
    return tools.filter((tool) => !texts.has(valueKey(tool)));
  };
  const [went, came] = [without(before, after), without(after, before)];
  return Array.from({ length: Math.max(went.length, came.length) }, (_, index) => [
    went[index] ?? lastOf(before),
    came[index] ?? lastOf(after),
  ]);
}

export function diffTools(before: Contract, after: Contract): ContractFinding[] {
  const [old, current] = [byName(before), byName(after)];
  const onlyIn = (ours: typeof old, theirs: typeof old): Tool[] =>
    [...ours.values()].map(lastOf).filter(({ name }) => !theirs.has(name));
  const renames = findRenames(onlyIn(old, current), onlyIn(current, old));
  const heirs = new Set([...renames.values()].map(({ name }) => name));
  const inputsOnly = before.inputsOnly || after.inputsOnly;
  const schemas = new SchemaDiffer();

  function changesBetween([was, is]: [Tool, Tool]): Change[] {
    const descriptions = [textOf(was.description), textOf(is.description)] as const;
    return [
      ...(is.name === was.name ? [] : [change('tool-renamed', `The tool was renamed to ${quote(is.name)}.`)]),
      ...descriptionChanges(...descriptions, 'The description'),
      ...shrinkage(...descriptions),
      ...inputChanges(was, is, schemas),
      ...(inputsOnly
        ? []
        : [...outputChanges(was, is, schemas), ...hintChanges(was, is), ...taskChanges(was, is)]),
    ];
  }

  function changesTo(name: string, tools: Tool[]): Change[] {
    const successors = current.get(renames.get(lastOf(tools))?.name ?? name);
    return successors
      ? pairsOf(tools, successors).flatMap(changesBetween)
      : [change('tool-removed', 'The tool was removed.')];
  }

  const added = namedTools(after).filter(({ name }) => !old.has(name) && !heirs.has(name));
  return [
    ...[...old].flatMap(([name, tools]) => findingsOf(name, changesTo(name, tools))),
    ...added.flatMap((tool) => findingsOf(tool.name, newTool(tool))),
  ];
}
