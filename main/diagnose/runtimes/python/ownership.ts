import { existsSync, readFileSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve, sep } from 'node:path';
import type { Location, StackFrame } from '../../../../shared/stacks.ts';
import type { ProbeContext } from '../runtime.ts';
import { PROBE_PACKAGE, PROBE_SOURCE, probeFolder } from './probe-folder.ts';

export const IMPORT_MACHINERY = '<frozen importlib';
export const SERVER_FILE = /[\\/](?:(?:fast)?mcp[\\/]server|uvicorn|starlette)[\\/]/;

const LOOP_CALLBACK_FILE = /[\\/]asyncio[\\/]events\.py$/;
const PROJECT = '<project>';
const INSTALLED = /.*[\\/](?:site|dist)-packages[\\/]([^\\/.]+)/;
const CONSOLE_SCRIPT = /[\\/](?:bin|Scripts)[\\/](?:[^\\/.]+|[^\\/]+\.exe[\\/]__main__\.py)$/;

/**
 * Marks the server's own frames in stacks that Python printed, by the rules that ownership.py applies inside
 * the process. `frames` is innermost first, and so is `entry`, the stack that shows how the server was started.
 */
export function markOwn(context: ProbeContext, frames: Location[], entry: Location[]): StackFrame[] {
  const frameworks: string[] = JSON.parse(
    readFileSync(join(PROBE_SOURCE, PROBE_PACKAGE, 'frameworks.json'), 'utf8'),
  );
  const pathOf = ({ file }: Location): string =>
    existsSync(resolve(context.cwd, file)) ? resolve(context.cwd, file) : file;

  function originOf(frame: Location): string | undefined {
    const file = pathOf(frame);
    const installed = INSTALLED.exec(file)?.[1];
    if (installed) return frameworks.includes(installed) ? undefined : installed;
    const isLauncher = frame.function === '<module>' && CONSOLE_SCRIPT.test(file);
    const isProbe = file.startsWith(probeFolder(context.directory) + sep);
    return isAbsolute(file) && !isLauncher && !isProbe && !isStandardLibrary(file) ? PROJECT : undefined;
  }

  const shown = withinCallback(frames).filter(({ file }) => !file.startsWith(IMPORT_MACHINERY));
  const origins = shown.map(originOf);
  const own = new Set([PROJECT, entry.map(originOf).findLast(Boolean) ?? PROJECT]);
  if (
    !origins.some((origin) => origin && own.has(origin)) &&
    shown.some(({ file }) => SERVER_FILE.test(file))
  ) {
    own.add(origins.findLast(Boolean) ?? PROJECT);
  }
  return shown.map((frame, index) => ({ ...frame, file: pathOf(frame), own: own.has(origins[index] ?? '') }));
}

/** The frames that started an event loop did not call the task that it runs. */
function withinCallback(frames: Location[]): Location[] {
  const callback = frames.findIndex(({ file }) => LOOP_CALLBACK_FILE.test(file));
  return callback > 0 ? frames.slice(0, callback) : frames;
}

function isStandardLibrary(path: string): boolean {
  const folder = dirname(path);
  if (folder === path) return false;
  return ['os.py', 'asyncio'].every((name) => existsSync(join(folder, name))) || isStandardLibrary(folder);
}
