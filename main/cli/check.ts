import type { CheckRequestInput, ToolCall } from '../../shared/check.ts';
import { parseDuration } from '../../shared/duration.ts';
import { badUsage } from '../../shared/errors.ts';
import { CheckProgress } from './check-progress.ts';
import { EXIT, exitCodeFor } from './exit-codes.ts';
import { printJson } from './output.ts';
import { type OutputFlags, runAndPrint } from './run-and-print.ts';
import { type TargetFlags, targetFromFlags } from './target-flags.ts';
import { parseToolArguments } from './tool-arguments.ts';

interface CheckFlags extends TargetFlags, OutputFlags {
  toolFlags: ['tool' | 'args', string][];
  writeTool?: string;
  writeArgs?: string;
  readTool?: string;
  readArgs?: string;
  only?: string[];
  concurrent?: number;
  config?: string;
  hangThreshold: string;
  gracePeriod: string;
}

export async function runCheck(flags: CheckFlags, signal: AbortSignal): Promise<number> {
  const { outputDir, captureStderr, json, only, concurrent } = flags;
  const fromFile = flags.config === undefined ? {} : await readConfigFile(flags.config, json);
  if (!fromFile) return EXIT.couldNotRun;
  const named = await namedTools(flags.toolFlags);
  const unnamed = fromFile.tools?.filter((tool) => !named.some(({ name }) => name === tool.name)) ?? [];
  const request: CheckRequestInput = {
    target: await targetFromFlags(flags, fromFile.target),
    tools: [...named, ...unnamed],
    write: (await toolCall('write', flags.writeTool, flags.writeArgs)) ?? fromFile.write,
    read: (await toolCall('read', flags.readTool, flags.readArgs)) ?? fromFile.read,
    silence: fromFile.silence,
    only,
    concurrent,
    hangThresholdMs: parseDuration(flags.hangThreshold, '--hang-threshold'),
    gracePeriodMs: parseDuration(flags.gracePeriod, '--grace-period'),
  };
  const progress = new CheckProgress(!json);
  const result = await runAndPrint((workbench, options) => workbench.check(request, options), {
    outputDir,
    captureStderr,
    json,
    signal,
    progress,
    render: (finished, screen) => progress.conclusion(finished, screen),
  });
  if (json) printJson(result);
  return exitCodeFor(result);
}

async function readConfigFile(file: string, json = false): Promise<Partial<CheckRequestInput> | undefined> {
  const [{ readAndWarn }, { readCheckConfig }] = await Promise.all([
    import('./config-file.ts'),
    import('../workbench/load-config.ts'),
  ]);
  return (await readAndWarn(readCheckConfig, file, json))?.request;
}

async function namedTools(toolFlags: CheckFlags['toolFlags']): Promise<ToolCall[]> {
  // With one of each, as for deadlock-probe, their order cannot matter.
  const ordered = toolFlags.length === 2 ? toolFlags.toSorted(([a], [b]) => b.localeCompare(a)) : toolFlags;
  const tools: ToolCall[] = [];
  for (const [flag, value] of ordered) {
    const last = tools.at(-1);
    if (flag === 'tool') tools.push({ name: value });
    else if (last && !last.args) last.args = await parseToolArguments(value);
    else
      throw badUsage('An --args has no --tool of its own.', "Write --tool NAME --args '{…}' for each tool.");
  }
  return tools;
}

async function toolCall(role: string, name?: string, args?: string): Promise<ToolCall | undefined> {
  if (name !== undefined)
    return { name, args: args === undefined ? undefined : await parseToolArguments(args, `--${role}-args`) };
  if (args === undefined) return undefined;
  throw badUsage(`--${role}-args has no --${role}-tool.`, `Name the tool with --${role}-tool NAME.`);
}
