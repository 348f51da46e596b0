import { messageOf, WorkbenchError } from '../../shared/errors.ts';
import { readTextFile } from '../read-text-file.ts';

const HINT = `Give one JSON object, with double quotes inside and single quotes around it: --args '{"query": "x"}'. --args @FILE avoids the shell's quoting.`;

/** Reads `--args`: a JSON object, or `@FILE` that holds one. */
export async function parseToolArguments(flag: string, name = '--args'): Promise<Record<string, unknown>> {
  const text = flag.startsWith('@')
    ? await readTextFile(flag.slice(1)).catch((error) => unreadable(error, name))
    : flag;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    // V8 quotes the text around the fault, which may be a secret.
    const reason = messageOf(error).replace(/, (?:\.\.\.)?".*is not valid JSON$|^".*is not valid JSON$/s, '');
    throw new WorkbenchError({
      code: 'bad-usage',
      message: `${name} is not valid JSON. ${reason}`.trim(),
      hint: HINT,
    });
  }
  if (typeof value === 'object' && value !== null && !Array.isArray(value))
    return value as Record<string, unknown>;
  throw new WorkbenchError({ code: 'bad-usage', message: `${name} is JSON, but not an object.`, hint: HINT });
}

function unreadable(error: unknown, name: string): never {
  throw new WorkbenchError({
    code: 'bad-file',
    message: `The file for ${name} cannot be read: ${messageOf(error)}`,
    hint: 'Check its path. A relative one starts from the current folder.',
  });
}
