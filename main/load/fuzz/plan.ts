import { WorkbenchError } from '../../../shared/errors.ts';
import type { JsonObject } from '../../../shared/json.ts';
import type { Link } from '../engine/link.ts';
import type { LoadRun } from '../engine/load-run.ts';
import { findTool } from '../workload/find-tool.ts';
import type { Input } from './input.ts';
import { isAmong, PAYLOADS, type Payload, RAW_PAYLOADS, SCHEMA_PAYLOADS } from './payload-names.ts';
import { drawInputs, payloadMakers } from './payloads.ts';

/** The one real tool that is safe to call unasked. */
const DEFAULT_TOOL = 'echo';

export interface FuzzSettings {
  iterations: number;
  seed: number;
  payloads: Payload[] | undefined;
  tool?: string;
  args: JsonObject;
}

/** The inputs that apply to this server. It notes the payloads that do not. */
export function planInputs(run: LoadRun, { tools }: Link, settings: FuzzSettings): Generator<Input, never> {
  const { notes } = run.report;
  const name = settings.tool ?? DEFAULT_TOOL;
  const tool = settings.tool ? findTool(name, tools, run.redactor) : tools.find((each) => each.name === name);
  if (!tool)
    notes.push(`The server has no ${name} tool, so no bad argument reached a handler. Set tool to fuzz one.`);

  const asked = new Set(
    settings.payloads ?? PAYLOADS.filter((payload) => settings.tool || !isAmong(SCHEMA_PAYLOADS, payload)),
  );
  const makers = payloadMakers({ name, tool, args: settings.args });
  const leaveOut = (why: string, applies: (payload: Payload) => boolean): void => {
    const left = [...asked].filter(applies);
    for (const payload of left) asked.delete(payload);
    if (left.length > 0) notes.push(`Left out, as ${why}: ${left.join(', ')}.`);
  };
  if (run.target.url) leaveOut('raw lines need stdio', (payload) => isAmong(RAW_PAYLOADS, payload));
  leaveOut("the tool's schema has no argument for them", (payload) => !makers[payload]);
  if (asked.size === 0) {
    throw new WorkbenchError({
      code: 'bad-usage',
      message: `None of the payloads can be sent to this server. ${notes.at(-1)}`,
      hint: 'Leave out payloads, and all that apply are used.',
    });
  }
  return drawInputs(
    [...asked].flatMap((payload) => (makers[payload] ? [[payload, makers[payload]]] : [])),
    settings.seed,
  );
}
