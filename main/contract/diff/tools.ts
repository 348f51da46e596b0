import { type Contract, type ContractFinding, namedTools } from '../../../shared/contract.ts';
import type { Tool } from '../../../shared/jobs.ts';
import { isObject } from '../../client/json-rpc.ts';
import { quote } from './describe.ts';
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

const byName = (contract: Contract): Map<string, Tool> =>
  new Map(namedTools(contract).map((tool) => [tool.name, tool]));

export function diffTools(before: Contract, after: Contract): ContractFinding[] {
  const [old, current] = [byName(before), byName(after)];
  const added = [...current.values()].filter(({ name }) => !old.has(name));
  const renames = findRenames(
    [...old.values()].filter(({ name }) => !current.has(name)),
    added,
  );
  const heirs = new Set(renames.values());
  const inputsOnly = before.inputsOnly || after.inputsOnly;
  const schemas = new SchemaDiffer();

  function changesTo(was: Tool): Change[] {
    const is = current.get(was.name) ?? renames.get(was);
    if (!is) return [change('tool-removed', 'The tool was removed.')];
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
  return [
    ...[...old.values()].flatMap((tool) => findingsOf(tool.name, changesTo(tool))),
    ...added.flatMap((tool) => (heirs.has(tool) ? [] : findingsOf(tool.name, newTool(tool)))),
  ];
}
