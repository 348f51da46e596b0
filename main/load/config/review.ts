import type { ConfigReview } from '../../../shared/api/load.ts';
import { joinCommand } from '../../../shared/command-line.ts';
import { targetSchema } from '../../../shared/target.ts';
import { redactRequest } from '../../redaction/redact-request.ts';
import { parseConfig } from './index.ts';
import { ConfigError } from './problem.ts';
import { serverSchema, toTarget } from './server.ts';
import { parseToml } from './toml.ts';

/** All that an editor shows about a config's text, whatever state it is in. */
export async function reviewConfig(text: string, name: string): Promise<ConfigReview> {
  let server: unknown;
  try {
    ({ server } = parseToml(text, name).tables);
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    const diagnostics = error.diagnostics.map((each) => ({
      ...each,
      message: `${each.message} ${error.hint}`,
    }));
    return { diagnostics, unreadable: true };
  }
  const diagnostics = await parseConfig(text, name).then(
    ({ warnings }) => warnings,
    (error: unknown) => (error instanceof ConfigError ? [...error.diagnostics] : Promise.reject(error)),
  );
  return { diagnostics, ownServer: server === undefined ? undefined : describe(server) };
}

function describe(server: unknown): string {
  try {
    const { target } = redactRequest({ target: targetSchema.parse(toTarget(serverSchema.parse(server))) });
    return [target.command && joinCommand(target.command), target.url].filter(Boolean).join(' at ');
  } catch {
    // The diagnostics say what is wrong with it.
    return '';
  }
}
