import { WorkbenchError } from '../../shared/errors.ts';

const MAX_MESSAGE_MIB = 64;
export const MAX_MESSAGE_BYTES = MAX_MESSAGE_MIB * 1024 * 1024;
/** How long a server gets to acknowledge the end of a session. */
export const GOODBYE_MS = 300;

export function messageTooLarge(what: string, hint: string): WorkbenchError {
  return new WorkbenchError({
    code: 'limit-exceeded',
    message: `The server sent more than ${MAX_MESSAGE_MIB} MiB ${what}.`,
    hint,
  });
}
