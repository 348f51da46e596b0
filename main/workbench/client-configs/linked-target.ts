import {
  type EntryReference,
  formatEntryReference,
  MASK,
  parseEntryReference,
  splitLinkedUrl,
} from '../../../shared/entry-reference.ts';
import { badUsage, WorkbenchError } from '../../../shared/errors.ts';
import { REDACTED } from '../../../shared/redacted.ts';
import { type Target, targetSchema } from '../../../shared/target.ts';
import { redactRequest } from '../../redaction/redact-request.ts';
import { CLIENTS } from './clients.ts';
import { outcomeOf } from './index.ts';
import { type FileCache, readSources } from './search.ts';

type Settings = Pick<Target, 'env' | 'headers'>;

export function mapSettings(
  target: Settings,
  change: (value: string, name: string, kind: keyof Settings) => string,
): Settings {
  const map = (kind: keyof Settings): Record<string, string> =>
    Object.fromEntries(
      Object.entries(target[kind]).map(([name, value]) => [name, change(value, name, kind)]),
    );
  return { env: map('env'), headers: map('headers') };
}

/** An entry's target with a reference in place of all that may be a secret. `fillFromEntries` undoes it. */
export function linkTarget(target: Target, entry: EntryReference): Target {
  const redacted = redactRequest({ target }).target;
  return {
    ...target,
    ...mapSettings(target, () => formatEntryReference(entry)),
    command: target.command?.map((text, word) =>
      text === redacted.command?.[word] ? text : formatEntryReference({ ...entry, word }),
    ),
    url: redacted.url?.includes(REDACTED) ? linkUrl(redacted.url, entry) : target.url,
  };
}

export function linkUrl(redactedUrl: string, entry: EntryReference): string {
  const masked = redactedUrl.replaceAll(REDACTED, MASK);
  // A mask cannot stand for a port or a scheme.
  return `${URL.canParse(masked) ? masked : `http://${MASK}/`}#${formatEntryReference(entry)}`;
}

/** Reads each reference from its client's config as that is now. */
export function fillFromEntries(target: Target): Target {
  const files: FileCache = new Map();
  const fill = (
    text: string,
    pick: (source: Target, entry: EntryReference) => string | undefined,
  ): string => {
    const entry = parseEntryReference(text);
    return entry ? (pick(readEntry(entry, files), entry) ?? changed(entry)) : text;
  };
  const command = target.command?.map((text) =>
    fill(text, (source, entry) => {
      const { word = -1 } = entry;
      // Another argument may have moved to its place.
      return linkTarget(source, entry).command?.[word] === text ? source.command?.[word] : undefined;
    }),
  );
  const filled = {
    ...target,
    ...mapSettings(target, (value, name, kind) => fill(value, (source) => source[kind][name])),
    command,
  };
  const { entry } = splitLinkedUrl(target.url ?? '') ?? {};
  if (!entry) return filled;
  const source = readEntry(entry, files);
  if (linkTarget(source, entry).url !== target.url) changed(entry);
  // The entry's variables are those that went into its URL, and listing them has them masked.
  return { ...filled, url: source.url, env: { ...source.env, ...filled.env } };
}

function readEntry(entry: EntryReference, files: FileCache): Target {
  const clients = CLIENTS.filter(({ id }) => id === entry.client);
  const sources = readSources(clients, entry.project, files).filter(
    ({ project }) => project === entry.project,
  );
  const source = sources.find(({ servers }) => servers.has(entry.name));
  if (!source) {
    const { file, broken } = sources.find((candidate) => candidate.broken) ?? {};
    throw broken
      ? badUsage(
          `${file} cannot be read: ${broken}.`,
          'Correct that file: this server takes its secrets from it.',
        )
      : changed(entry);
  }
  const outcome = outcomeOf(entry.name, source, sources);
  if (outcome instanceof WorkbenchError) throw outcome;
  return targetSchema.parse(outcome);
}

function changed({ client, name }: EntryReference): never {
  const title = CLIENTS.find(({ id }) => id === client)?.title ?? client;
  throw badUsage(
    `This server takes a value from "${name}" in the ${title} config, and the two no longer match.`,
    'Import the server again under "Add a server", or enter the value in place of the reference.',
  );
}
