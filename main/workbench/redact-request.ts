import type { ProbeRequest } from '../../shared/jobs.ts';
import { REDACTED } from '../../shared/redacted.ts';
import { redactUrl } from '../redaction/redact-url.ts';
import { Redactor } from '../redaction/redactor.ts';
import { namesCredential } from '../redaction/secrets.ts';

/** The request as it may be stored. */
export function redactRequest(request: ProbeRequest): ProbeRequest {
  const { target, args } = request;
  const redactor = Redactor.for(target, args);
  const namesOnly = (settings: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.keys(settings).map((name) => [name, REDACTED]));
  const hide = (name: string, value: unknown): unknown => {
    if (typeof value === 'string') return namesCredential(name) ? REDACTED : redactor.code(value);
    return typeof value === 'number' && namesCredential(name) ? REDACTED : value;
  };
  return {
    ...request,
    target: {
      ...target,
      command: target.command?.map((word) => redactor.code(word)),
      url: target.url && redactor.code(redactUrl(target.url)),
      cwd: target.cwd && redactor.name(target.cwd),
      env: namesOnly(target.env),
      headers: namesOnly(target.headers),
    },
    args: JSON.parse(JSON.stringify(args, hide)),
  };
}
