import type { SavedServer } from '../../../shared/api/app.ts';
import { WorkbenchError } from '../../../shared/errors.ts';
import { REDACTED } from '../../../shared/redacted.ts';
import { holdsRedacted, parseReference } from '../../../shared/secret-values.ts';
import type { Target } from '../../../shared/target.ts';
import { redactRequest } from '../../redaction/redact-request.ts';

type Values = Record<string, string>;

function mapValues(values: Values, change: (value: string) => string): Values {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(value)]));
}

function mapSecrets(target: Target, change: (value: string) => string): Pick<Target, 'env' | 'headers'> {
  return { env: mapValues(target.env, change), headers: mapValues(target.headers, change) };
}

/** The server as it may be stored: references stay, and every value that was typed goes. */
export function withoutSecrets({ target, ...server }: SavedServer): SavedServer {
  const kept = mapSecrets(target, (value) => (parseReference(value) ? value : REDACTED));
  return { ...server, target: { ...redactRequest({ target }).target, ...kept } };
}

/** The target as the server gets it, with each reference read from this process's environment. */
export function withSecrets(target: Target): Target {
  refuseRedacted(target);
  return { ...target, ...mapSecrets(target, resolveReference) };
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
