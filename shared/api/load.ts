import { z } from 'zod';
import type { Diagnostic, KeyDoc, ScenarioDoc } from '../config-help.ts';
import type { LoadRequest } from '../jobs.ts';
import type { RunResult } from '../run-result.ts';
import { targetSchema } from '../target.ts';
import { channel, id, nothing } from './channel.ts';
import type { RunEvent } from './runs.ts';

export interface ConfigDocs {
  tables: KeyDoc[];
  scenarios: ScenarioDoc[];
}

export interface ConfigReview {
  diagnostics: Diagnostic[];
  /** The command or URL in the text's own `[server]`, without secrets. It is empty if that table is wrong. */
  ownServer?: string;
  /** The text could not be read, so nothing is known of its `[server]`. */
  unreadable?: boolean;
}

const text = z.string();
const path = z.string().min(1);

export const loadChannels = {
  'load.docs': channel<ConfigDocs>()(nothing),
  /** It starts and sends nothing. */
  'load.review': channel<ConfigReview>()(z.strictObject({ text })),
  /** `target` gets the load unless the text has a `[server]`. The first event is the request, without secrets. */
  'load.run': channel<RunResult, RunEvent | { request: LoadRequest }>()(
    z.strictObject({ serverId: id, text, target: targetSchema.optional() }),
    { lasting: true },
  ),
  /** The path of the server's config file. */
  'load.recall': channel<string | undefined>()(z.strictObject({ serverId: id })),
  'load.remember': channel()(z.strictObject({ serverId: id, path: path.optional() })),
  /** An event when the watch begins, and whenever the file may have changed. */
  'load.watch': channel<undefined, 'changed'>()(z.strictObject({ path })),
};
