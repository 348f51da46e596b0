/** A server's entry in a client's config. A project's entry has the project's folder. */
export interface EntryReference {
  client: string;
  name: string;
  project?: string;
  /** The position of a word in its command. Without it, the value of the same variable or header is meant. */
  word?: number;
}

/** Shown where a referenced secret would be. */
export const MASK = '***';

const REFERENCE =
  /^\$\{from:(?<client>[a-z-]+):(?<name>[^@#}]*)(?:@(?<project>[^@#}]+))?(?:#(?<word>\d+))?\}$/;

const encode = (text: string): string => text.replace(/[%@#}]/g, encodeURIComponent);
const decode = (text: string): string => text.replace(/%(?:25|40|23|7D)/g, decodeURIComponent);

/** Such as `${from:cursor:notes}`. It stands in for a secret, and is itself none. */
export function formatEntryReference({ client, name, project, word }: EntryReference): string {
  const place = project === undefined ? '' : `@${encode(project)}`;
  return `\${from:${client}:${encode(name)}${place}${word === undefined ? '' : `#${word}`}}`;
}

export function parseEntryReference(text: string): EntryReference | undefined {
  const { client, name = '', project, word } = REFERENCE.exec(text)?.groups ?? {};
  if (client === undefined) return undefined;
  return {
    client,
    name: decode(name),
    project: project && decode(project),
    word: word ? Number(word) : undefined,
  };
}

/** A URL with a secret in it is shown masked, and has its reference as its fragment. */
export function splitLinkedUrl(url: string): { shown: string; entry: EntryReference } | undefined {
  const [shown = '', fragment = ''] = url.split(/#(.*)/s);
  const entry = parseEntryReference(fragment);
  return entry && { shown, entry };
}
