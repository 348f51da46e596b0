import { WorkbenchError } from '../../shared/errors.ts';
import type { GoldenCase } from '../../shared/golden.ts';
import type { Tool } from '../../shared/jobs.ts';
import { isObject } from '../../shared/json.ts';
import { nearNames } from '../../shared/near-names.ts';
import { someOf } from '../../shared/wording.ts';

const MAX_LISTED = 10;

/** Throws if a case names a tool that is not there. */
export function checkToolNames(cases: GoldenCase[], tools: Tool[]): void {
  const names = tools.map(({ name }) => name);
  const known = new Set(names);
  const unknown = cases.flatMap(({ id, expectTool, forbiddenTools = [] }) =>
    [expectTool ?? [], forbiddenTools]
      .flat()
      .filter((name) => !known.has(name))
      .map((name) => ({ id, name })),
  );
  if (unknown.length === 0 && tools.length > 0) return;
  const near = new Set(
    unknown.slice(0, MAX_LISTED).flatMap(({ name }) => nearNames(name, names).slice(0, 1)),
  );
  const uses = unknown.map(({ id, name }) => `"${name}" (case ${id})`);
  throw new WorkbenchError({
    code: 'unknown-tool',
    ...(tools.length === 0
      ? { message: 'The contract has no tools.', hint: 'Take a snapshot of a server that has some.' }
      : {
          message: `The contract lacks ${someOf(uses, MAX_LISTED)}. No request was made.`,
          hint: `${near.size > 0 ? `Did you mean ${[...near].join(', ')}?` : `Its tools are ${someOf(names, MAX_LISTED)}.`} If a release renamed the tool, update the case.`,
        }),
  });
}

/** Not an error: a release that renames an argument is what a case is there to catch. */
export function undeclaredArgumentNotes(cases: GoldenCase[], tools: Tool[]): string[] {
  const schemas = new Map(tools.map(({ name, inputSchema }) => [name, inputSchema]));
  return cases.flatMap(({ id, expectTool, requiredArgs = [], expectArgs = {} }) => {
    const declared = expectTool !== null && schemas.get(expectTool)?.properties;
    if (!isObject(declared)) return [];
    const wanted = new Set([...requiredArgs, ...Object.keys(expectArgs)]);
    const missing = [...wanted].filter((name) => !Object.hasOwn(declared, name));
    return missing.length > 0
      ? [`Case ${id} expects ${someOf(missing, MAX_LISTED)}, which ${expectTool} does not declare.`]
      : [];
  });
}
