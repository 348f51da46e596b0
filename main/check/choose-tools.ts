import type { CheckRequest } from '../../shared/check.ts';
import type { Link } from '../load/engine/link.ts';
import { findTool, refuseRejectedTool } from '../load/workload/find-tool.ts';
import { Subject } from './subject.ts';

/** The tools that the user named, and then those that declare that they only read. */
export function chooseTools({ tools, only, write, read }: CheckRequest, link: Link): Subject[] {
  const { redactor } = link.server;
  const subjectFor = ({ name, args }: CheckRequest['tools'][number]): Subject => {
    refuseRejectedTool(name, link.session, redactor);
    return new Subject(findTool(name, link.tools, redactor), { args });
  };
  // A misspelt name is refused before any call is made.
  for (const call of [write, read]) if (call) subjectFor(call);
  const named = tools.map(subjectFor);
  if (only.length > 0 && named.length > 0) return named;
  const others = link.tools.filter((tool) => !named.some(({ name }) => name === tool.name));
  return [...named, ...others.map((tool) => new Subject(tool)).filter(({ readOnly }) => readOnly)];
}
