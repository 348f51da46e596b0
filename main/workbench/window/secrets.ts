import type { SavedServer } from '../../../shared/api/app.ts';
import { parseEntryReference, splitLinkedUrl } from '../../../shared/entry-reference.ts';
import { WorkbenchError } from '../../../shared/errors.ts';
import { REDACTED } from '../../../shared/redacted.ts';
import { holdsRedacted, parseReference } from '../../../shared/secret-values.ts';
import type { Target } from '../../../shared/target.ts';
import { redactRequest } from '../../redaction/redact-request.ts';
import { fillFromEntries, linkUrl, mapSettings } from '../client-configs/linked-target.ts';

/** The server as it may be stored: references stay, and every value that was typed goes. */
export function withoutSecrets({ target, ...server }: SavedServer): SavedServer {
  const redacted = redactRequest({ target }).target;
  const kept = mapSettings(target, (value) =>
    parseReference(value) || parseEntryReference(value) ? value : REDACTED,
  );
  const command = target.command?.map((word, index) =>
    parseEntryReference(word) ? word : (redacted.command?.[index] ?? REDACTED),
  );
  // Redaction drops a URL's fragment, which is where its reference is.
  const linked = target.url && splitLinkedUrl(target.url);
  const url = linked && redacted.url ? linkUrl(redacted.url, linked.entry) : redacted.url;
  return { ...server, target: { ...redacted, ...kept, command, url } };
}

/** The target as the server gets it, with each reference read from the environment or a client's config. */
export function withSecrets(target: Target): Target {
  refuseRedacted(target);
  return fillFromEntries({ ...target, ...mapSettings(target, resolveReference) });
}

export function refuseRedacted(value: unknown): void {
  if (!holdsRedacted(value)) return;
  throw new WorkbenchError({
    code: 'bad-usage',
    message: `The request holds ${REDACTED} in place of a secret, so it was not sent.`,
    hint: 'Secrets are never stored. Enter the value again.',
  });
}

function resolveReference(value: string): string {
  const reference = parseReference(value);
  if (!reference) return value;
  const secret = process.env[reference.variable];
  if (secret !== undefined) return reference.scheme + secret;
  throw new WorkbenchError({
    code: 'bad-usage',
    message: `The variable ${reference.variable} is not set.`,
    hint: 'Set it in the shell that starts mcp-workbench, or enter the value under Options.',
  });
}
