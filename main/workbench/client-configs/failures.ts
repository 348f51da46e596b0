import { joinCommand } from '../../../shared/command-line.ts';
import { WorkbenchError } from '../../../shared/errors.ts';
import { nearNames } from '../../../shared/near-names.ts';
import { CLIENTS } from './clients.ts';
import type { EntryProblem } from './entry-problem.ts';
import type { Source } from './search.ts';

const MAX_KNOWN_NAMES = 20;

export function unusable(name: string, { client, file }: Source, problem: EntryProblem): WorkbenchError {
  return new WorkbenchError({
    code: 'bad-file',
    message: `"${name}" in the ${client.title} config ${problem.message}.\n  ${file}`,
    hint: problem.hint,
  });
}

export function unreadable(name: string, { client, file, broken }: Source): WorkbenchError {
  return new WorkbenchError({
    code: 'bad-file',
    message: `A ${client.title} config that may redefine "${name}" cannot be read: ${broken}.\n  ${file}`,
    hint: 'Correct that file, or give the server with --server or --url.',
  });
}

export function clash(name: string, sources: Source[]): WorkbenchError {
  const places = sources.map(({ client, file }) => `  ${client.title}: ${file}`);
  const choices = sources.map(({ client }) => joinCommand(['--from', `${client.id}:${name}`]));
  return new WorkbenchError({
    code: 'bad-usage',
    message: [`Clients define "${name}" in different ways.`, ...places].join('\n'),
    hint: `Choose one: ${choices.join(' or ')}.`,
  });
}

export function notFound(name: string, sources: Source[]): WorkbenchError {
  const clients = unique(sources.map(({ client }) => client.title));
  const found = sources.filter(({ exists }) => exists);
  const broken = found.filter((source) => source.broken);
  const known = unique(found.flatMap(({ servers }) => [...servers.keys()]));
  const where = clients.length === 1 ? `the ${clients[0]} config` : "any client's config";
  const read = found.filter(({ file }) => !broken.some((source) => source.file === file));
  // Beside a name to try or a file to correct, the files that do not exist would only be noise.
  const hasLeads = known.length > 0 || broken.length > 0;
  const absent = sources.filter(
    ({ exists, project }) => !exists && !hasLeads && (!project || project === process.cwd()),
  );
  return new WorkbenchError({
    code: 'not-found',
    message: [
      `No server is named "${name}" in ${where}.`,
      ...list('Could not read:', broken, (source) => `${source.file}: ${source.broken}`),
      ...list('Looked in:', read, ({ file }) => file),
      ...list('These do not exist:', absent, ({ file }) => file),
    ].join('\n'),
    hint: [
      broken.length > 0 && 'It may be in a file that could not be read: correct that first.',
      known.length > 0 && suggestion(name, known),
      !hasLeads && "Run this in the project's folder, or give the server with --server or --url.",
      clients.length > 1 &&
        name.includes(':') &&
        `The clients are ${CLIENTS.map(({ id }) => id).join(', ')}.`,
    ]
      .filter(Boolean)
      .join(' '),
  });
}

function suggestion(name: string, known: string[]): string {
  const quoted = (names: string[]): string[] => names.map((candidate) => `"${candidate}"`);
  const near = nearNames(name, known);
  if (near.length > 0) return `Did you mean ${quoted(near).join(' or ')}?`;
  const rest = known.length > MAX_KNOWN_NAMES ? ` and ${known.length - MAX_KNOWN_NAMES} more` : '';
  return `The servers are ${quoted(known.slice(0, MAX_KNOWN_NAMES)).join(', ')}${rest}.`;
}

function list(heading: string, sources: Source[], describe: (source: Source) => string): string[] {
  return sources.length === 0 ? [] : [heading, ...unique(sources.map((source) => `  ${describe(source)}`))];
}

function unique(items: string[]): string[] {
  return [...new Set(items)];
}
