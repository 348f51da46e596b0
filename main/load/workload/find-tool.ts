import { WorkbenchError } from '../../../shared/errors.ts';
import type { Tool } from '../../../shared/jobs.ts';
import { nearNames } from '../../../shared/near-names.ts';
import type { Session } from '../../client/session.ts';
import type { Redactor } from '../../redaction/redactor.ts';

const MAX_LISTED = 15;

export function findTool(name: string, tools: readonly Tool[], redactor: Redactor): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  const names = tools.map((candidate) => candidate.name);
  const near = nearNames(name, names);
  const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  const hint =
    near.length > 0
      ? `Did you mean ${near.join(', ')}? Name it with --tool.`
      : names.length > 0
        ? `Name one with --tool: ${names.slice(0, MAX_LISTED).join(', ')}${more}.`
        : 'The server lists no tools at all. Check that it registers them before it connects.';
  throw new WorkbenchError({
    code: 'unknown-tool',
    message: redactor.name(`The server has no tool named "${name}".`),
    hint: redactor.code(hint),
  });
}

export function refuseRejectedTool(name: string, { rejectedTools }: Session, redactor: Redactor): void {
  const problem = rejectedTools.get(name);
  if (!problem) return;
  throw new WorkbenchError({
    code: 'unknown-tool',
    message: `Clients on HTTP must leave out the tool "${redactor.name(name)}": its ${redactor.name(problem)}.`,
    hint: "Correct that mark in the tool's input schema.",
  });
}
